// Log directories that change under a running host.
#include <unistd.h>

#include "tests/support/board.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(live_test)

namespace fs = std::filesystem;

// Root may read anything, unless it gives that power up.
Strings host_without_privileges() {
  if (::geteuid() != 0) return {host_program()};
  return {"setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all", host_program()};
}

BOOST_AUTO_TEST_CASE(a_missing_logdir_is_waited_for) {
  const TemporaryDirectory scratch;
  Board board({.logdir = scratch / "not/yet"});
  board.wait_for("/data/changes", (scratch / "not/yet").string() + " does not exist yet");
  BOOST_TEST(board.get("/data/runs").body == "[]");
  board.append("a/b", losses(0, 5));
  board.wait_for_steps("a/b", steps_from(0, 5));
  board.wait_for("/data/changes", R"("problems":[])");
}

BOOST_AUTO_TEST_CASE(local_changes_show_without_waiting_for_the_next_poll) {
  Board board({.flags = {"--reload_interval=100000"}});
  board.wait_until_loaded();
  board.append("new/run", losses(0, 5));
  board.wait_for_steps("new/run", steps_from(0, 5));
  board.append("new/run", losses(5, 9));
  board.wait_for_steps("new/run", steps_from(0, 9));

  fs::rename(board.logdir() / "new", board.logdir() / "old");
  for (const int last : {1, 2}) {
    board.append("new/run", losses(last - 1, last));
    board.wait_for_steps("new/run", steps_from(0, last));
  }
}

BOOST_AUTO_TEST_CASE(polling_finds_what_gives_no_notice) {
  const TemporaryDirectory elsewhere;
  Board board;
  write_file(elsewhere / "data", losses(0, 3));
  fs::create_directory(board.logdir() / "run");
  fs::create_symlink(elsewhere / "data", board.file_of("run"));
  board.wait_for_steps("run", steps_from(0, 3));
  append_file(elsewhere / "data", losses(3, 6));
  board.wait_for_steps("run", steps_from(0, 6));
}

BOOST_AUTO_TEST_CASE(files_count_in_name_order_however_they_arrive) {
  Board board;
  write_file(board.file_of("run", ".2"), losses(5, 7, 1000));
  board.wait_for_steps("run", {5, 6});
  write_file(board.file_of("run", ".1"), losses(0, 10));
  board.wait_for_steps("run", steps_from(0, 7));

  Board reopened({.logdir = board.logdir()});
  reopened.wait_until_loaded();
  const std::string series = "/data/plugin/scalars/scalars?run=run&tag=loss";
  BOOST_TEST(reopened.get(series).body == board.get(series).body);

  fs::remove(board.file_of("run", ".2"));
  board.wait_for_steps("run", steps_from(0, 10));
}

BOOST_AUTO_TEST_CASE(a_deleted_run_leaves_and_may_come_back) {
  Board board;
  board.append("kept", losses(0, 3));
  board.append("gone", losses(1, 3));
  board.wait_for("/data/runs", R"(["kept","gone"])");
  fs::remove_all(board.logdir() / "gone");
  board.wait_for("/data/runs", R"(["kept"])");
  board.append("gone", losses(7, 8));
  board.wait_for_steps("gone", {7});
}

BOOST_AUTO_TEST_CASE(a_file_of_many_slices_is_read_whole) {
  const TemporaryDirectory logs;
  write_file(logs / kEventFile, losses(0, 130'000));
  Board board({.flags = {"--samples_per_plugin=scalars=3"}, .logdir = logs.path()});
  board.wait_until_loaded();
  BOOST_TEST(board.steps_of(".") == (Steps{0, 65'000, 129'999}), kEach);
}

BOOST_AUTO_TEST_CASE(there_may_be_more_runs_than_file_handles) {
  const TemporaryDirectory logs;
  for (int run = 0; run < 200; ++run) write_file(logs / std::to_string(run) / kEventFile, losses(0, 2));
  Board board({.logdir = logs.path(), .program = {"prlimit", "--nofile=48", host_program()}});
  board.wait_until_loaded();
  BOOST_TEST(board.json("/data/plugin/scalars/tags").keys().size() == 200U);
}

BOOST_AUTO_TEST_CASE(damage_is_named_in_the_page_and_on_the_terminal) {
  Board board;
  board.append("run", losses(0, 2) + "noise" + losses(2, 4));
  board.wait_for_steps("run", steps_from(0, 4));
  const auto damage = board.json("/data/changes")["runs"].at(0)["damage"].at(0);
  BOOST_TEST(damage["file"].text() == board.file_of("run").string());
  BOOST_TEST(damage["offset"].integer() == static_cast<std::int64_t>(losses(0, 2).size()));
  BOOST_TEST(damage["length"].integer() == 5);
  BOOST_TEST(contains(board.process().errors(), "skipped 5 bytes at offset " + std::to_string(losses(0, 2).size()) +
                                                    " of " + board.file_of("run").string()));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_read_is_named_and_all_else_is_served) {
  const TemporaryDirectory logs;
  for (const char* run : {"open", "shut", "locked"}) write_file(logs / run / kEventFile, losses(0, 2));
  fs::permissions(logs / "shut", fs::perms::none);
  fs::permissions(logs / "locked" / kEventFile, fs::perms::none);
  Board board({.logdir = logs.path(), .program = host_without_privileges()});
  board.wait_until_loaded();
  BOOST_TEST(board.steps_of("open") == (Steps{0, 1}), kEach);
  const auto changes = board.get("/data/changes").body;
  BOOST_TEST(contains(changes, "The folder " + (logs / "shut").string() + " cannot be read: Permission denied"));
  BOOST_TEST(contains(changes, "The file " + board.file_of("locked").string() + " cannot be read: Permission denied"));

  fs::permissions(logs / "shut", fs::perms::owner_all);
  fs::permissions(board.file_of("locked"), fs::perms::owner_all);
  board.wait_for_steps("shut", {0, 1});
  board.wait_for_steps("locked", {0, 1});
  board.wait_for("/data/changes", R"("problems":[])");

  fs::permissions(logs / "open", fs::perms::none);
  board.wait_for("/data/changes", "open cannot be read");
  BOOST_TEST(board.steps_of("open") == (Steps{0, 1}), kEach);
  fs::permissions(logs / "open", fs::perms::owner_all);
}

BOOST_AUTO_TEST_CASE(a_flood_of_unreadable_files_is_summed_up) {
  const TemporaryDirectory logs;
  for (int run = 0; run < 150; ++run) {
    write_file(logs / std::to_string(run) / kEventFile, "");
    fs::permissions(logs / std::to_string(run) / kEventFile, fs::perms::none);
  }
  const Board board({.logdir = logs.path(), .program = host_without_privileges()});
  BOOST_TEST(Parsed(board.wait_for("/data/changes", "More than 100 files").body)["problems"].items().size() == 101U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
