// What people add in the page, and the file that keeps it.
#include <optional>

#include "runboard/http.h"
#include "tests/support/log_folder.h"

namespace runboard::testing {
namespace workspace_test {

struct Team : LogFolder {
  Team() { put(std::string("job/") + kEventFile, losses(0, 5)); }

  [[nodiscard]] Launch launch() const { return {.flags = {"--state_file=" + file.string()}, .logdir = logs}; }

  static Answer post(const Board& board, const std::string& route, const std::string& form) {
    return board.call({.method = "POST",
                       .target = "/data/plugin/workspace/" + route,
                       .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
                       .body = form});
  }

  static Answer set(const Board& board, const std::string& section, const std::string& key, const std::string& value) {
    return post(board, "set",
                "section=" + section + "&key=" + percent_encoded(key) + "&value=" + percent_encoded(value));
  }

  static constexpr const char* kState = "/data/plugin/workspace/state";
  std::filesystem::path file = scratch / "team/state.json";
};

}  // namespace workspace_test

BOOST_FIXTURE_TEST_SUITE(workspace_test, Team)

BOOST_AUTO_TEST_CASE(what_was_answered_survives_a_kill_and_stays_out_of_the_logs) {
  const Launch usual{.logdir = logs, .environment = {"XDG_DATA_HOME=" + (scratch / "data").string()}};
  Board first(usual);
  BOOST_TEST(set(first, "notes", "job", "two\nlines, \"é\"").status == 200);
  first.process().stop(SIGKILL);
  BOOST_TEST(Board(usual).json(kState)["sections"]["notes"]["job"].text() == "two\nlines, \"é\"");
  BOOST_TEST(Parsed(read_file(scratch / "data/runboard/state.json"))["version"].integer() == 1);
  BOOST_TEST(std::ranges::distance(std::filesystem::recursive_directory_iterator(logs)) == 2);
}

BOOST_AUTO_TEST_CASE(two_servers_share_a_file_and_lose_nothing_of_each_other) {
  const Board one(launch());
  const Board other(launch());
  for (int index = 0; index < 10; ++index) set(index % 2 == 0 ? one : other, "labels", std::to_string(index), "x");
  BOOST_TEST(one.json(kState)["sections"]["labels"].keys().size() == 10U);
  set(one, "formulas", "twice", "2 * {loss}");
  other.wait_for("/data/plugin/scalars/index", "twice");
  set(one, "marks", "3:job", "new data");
  other.wait_for("/data/annotations", "new data");
}

BOOST_AUTO_TEST_CASE(moved_logs_are_reconnected) {
  set(Board(launch()), "labels", "job", "mine");
  const auto former = std::exchange(logs, scratch / "moved");
  std::filesystem::rename(former, logs);
  const Board board(launch());
  board.wait_until_loaded();
  BOOST_TEST(board.json(kState)["sections"].keys().empty());
  set(board, "labels", "job", "new");
  const Parsed offer = board.json("/data/plugin/workspace/others").at(0);
  BOOST_TEST(offer["known_jobs"].integer() == 1);
  BOOST_TEST(post(board, "reconnect", "location=" + percent_encoded(offer["location"].text())).status == 200);
  BOOST_TEST(Board(launch()).json(kState)["sections"]["labels"]["job"].text() == "mine, new");
}

BOOST_AUTO_TEST_CASE(a_file_that_cannot_be_read_is_left_alone) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{{R"({"version": 2})", "a newer runboard"},
                                                                      {"{\"version\": 1,", "not JSON"}}) {
    write_file(file, text);
    const Board board(launch());
    board.wait_for("/data/changes", cause);
    BOOST_TEST(contains(set(board, "notes", "job", "x").body, cause));
    BOOST_TEST(read_file(file) == text);
    flags = {"--state_file=" + file.string()};
    BOOST_TEST(contains(complaints(), cause));
  }
}

BOOST_AUTO_TEST_CASE(a_report_of_a_saved_view_has_its_jobs_and_no_markup_of_theirs) {
  put(std::string("hidden/") + kEventFile, losses(0, 5));
  {
    const Board board(launch());
    set(board, "views", "mine", "#hide=hidden");
    set(board, "notes", "job", "</script><b>");
  }
  flags = {"--state_file=" + file.string()};
  const auto html = command({"report", "--view=mine"}).output;
  BOOST_TEST(contains(html, R"("lines":[{"name":"job","jobs":["job"]}])"));
  BOOST_TEST(contains(html, R"(\u003c/script>\u003cb>)"));
  BOOST_TEST(contains(command({"report", "--view=min"}).errors, R"(did you mean "mine")"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
