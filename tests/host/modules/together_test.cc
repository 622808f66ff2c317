// Plugins that build on each other.
#include <cmath>

#include "tests/support/log_folder.h"

namespace runboard::testing {
BOOST_AUTO_TEST_SUITE(together_test)

Strings with_neighbour(const std::string& manner = "") {
  return {"--plugin_dir=" + build_path("tests/fixtures/neighbour").string(), "--neighbour_manner=" + manner};
}

// It is found before hparams, and takes that plugin's table in its constructor.
BOOST_AUTO_TEST_CASE(a_plugin_starts_after_the_one_whose_table_it_needs) {
  const Board board({.flags = with_neighbour()});
  write_file(board.logdir() / "r/config.json", R"({"lr": 0.25})");
  board.append("r", losses(1, 3));
  board.wait_for_steps("r", {1, 2});
  BOOST_TEST(board.get("/data/plugin/neighbour/lr?job=r").body == "0.25");
}

BOOST_AUTO_TEST_CASE(without_that_plugin_it_is_refused_in_words) {
  auto flags = with_neighbour();
  flags.insert(flags.end(), {"--disable_plugin=hparams", "plugins", "list"});
  BOOST_TEST(contains(run_host(flags).output, "runboard.job_table/1 of the plugin hparams, which is not running"));
}

BOOST_AUTO_TEST_CASE(a_derived_series_follows_its_source_and_never_hides_a_logged_one) {
  const Board board({.flags = with_neighbour()});
  const auto last_value = [&](const std::string& tag) {
    return board.json("/data/plugin/scalars/scalars?run=r&tag=" + tag).items().back().at(2).number();
  };
  board.append("r", losses(1, 3));
  board.wait_for_steps("r", {1, 2}, "twice");
  board.append("r", losses(3, 2000));
  board.wait_for_steps("r", steps_from(1, 2000), "twice");
  BOOST_TEST(last_value("twice") == 3998);
  BOOST_TEST(last_value("loss") == 1999);

  append_file(board.file_of("r", ".resumed"), losses(1500, 1600, 5000));
  board.wait_for_steps("r", steps_from(1, 1600), "twice");
  BOOST_TEST(last_value("twice") == 2 * (1599 + 5000));
}

BOOST_FIXTURE_TEST_CASE(commands_see_derived_series_of_every_attempt_and_health_does_not_judge_them, LogFolder) {
  flags = with_neighbour();
  put(std::string("r/") + kEventFile, scalar("loss", 0, 3, kEpoch) + scalar("loss", 1, 2, kEpoch + 1));
  put("r/events.out.tfevents.1700009000.test",
      scalar("loss", 0, 1, kEpoch + 9000) + scalar("loss", 1, 0, kEpoch + 9001));
  BOOST_TEST(points() == "r loss 0=3 1=2\nr twice 0=6 1=4\nr loss 0=1 1=0\nr twice 0=2 1=NaN");
  BOOST_TEST(!contains(command({"check"}).output, "NaN"));
}

BOOST_AUTO_TEST_CASE(the_host_carries_annotations_and_marks_are_no_findings) {
  const Board board({.flags = with_neighbour()});
  board.append("r", losses(1, 3));
  const auto mark = Parsed(board.wait_for("/data/annotations", "seen").body)["annotations"].at(0);
  BOOST_TEST(mark["run"].text() + ' ' + mark["source"].text() + ' ' + mark["by"].text() == "r neighbour me");
  BOOST_TEST(board.get("/data/plugin/health/findings").body == "[]");
  std::filesystem::remove_all(board.logdir() / "r");
  board.wait_for("/data/annotations", R"("annotations":[])");
}

BOOST_AUTO_TEST_CASE(an_annotator_that_fails_or_hangs_costs_only_its_own) {
  const std::map<std::string, std::string> signs{{"throws", "the plugin neighbour failed: it is out of order"},
                                                 {"garbles", "are not members of an object"},
                                                 {"hangs", R"("pending":true)"}};
  for (const auto& [manner, sign] : signs) {
    const Board board({.flags = with_neighbour(manner)});
    board.append("r", losses(1, 3) + scalar("loss", 3, NAN, kEpoch + 3));
    BOOST_TEST(contains(board.wait_for("/data/annotations", "nonfinite").body, sign));
    BOOST_TEST(board.get("/data/plugin/hparams/table").status == 200);
  }
}

BOOST_FIXTURE_TEST_CASE(check_gives_no_verdict_if_an_annotator_has_failed, LogFolder) {
  flags = with_neighbour("throws");
  put(std::string("r/") + kEventFile, losses(1, 3));
  const Outcome outcome = command({"check"});
  BOOST_TEST(outcome.code == 1);
  BOOST_TEST(contains(outcome.errors, "it is out of order"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace runboard::testing
