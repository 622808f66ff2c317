// What the host does for a plugin's reader, shown with the example.
#include "tests/support/log_folder.h"

namespace runboard::testing {
namespace claimed_file_test {

struct Trainlogs : LogFolder {
  Trainlogs() { flags = {"--plugin_dir=" + build_path("examples/trainlog").string()}; }
};

}  // namespace claimed_file_test

BOOST_FIXTURE_TEST_SUITE(claimed_file_test, Trainlogs)

BOOST_AUTO_TEST_CASE(a_reader_gives_points_settings_an_outcome_and_damage) {
  put("run/a.trainlog", "config optimizer=adam lr=0.001\nstep 1 loss=0.5\nstep x loss=9\nstep 2 loss=0.25\ndone");
  BOOST_TEST(points() == "run loss 1=0.5 2=0.25");
  BOOST_TEST(statuses() == "run=finished");
  BOOST_TEST(jobs().at("run")["hparams"]["optimizer"].text() == "adam");
  BOOST_TEST(contains(complaints(), "at offset 47"));
}

BOOST_AUTO_TEST_CASE(a_reader_that_is_dropped_in_is_used_at_once) {
  const TemporaryDirectory plugins;
  put("run/a.trainlog", "step 1 loss=0.5\n");
  const Board board({.flags = {"--plugin_dir=" + plugins.path().string()}, .logdir = logs});
  board.wait_until_loaded();
  BOOST_TEST(board.json("/data/runs").texts().empty());
  std::filesystem::copy_file(build_path("examples/trainlog/trainlog.so"), plugins / "trainlog.so");
  board.wait_for_steps("run", {1});
}

BOOST_AUTO_TEST_CASE(the_cache_holds_only_for_the_same_bytes_and_flags) {
  std::string rows;
  for (int step = 0; step < 20'000; ++step) rows += std::to_string(step) + ',' + std::to_string(2 * step) + ",0.5\n";
  put("run/metrics.csv", "step,tick,loss\n" + rows);
  flags.push_back("--cache_dir=" + (scratch / "cache").string());
  const auto cold = points();
  BOOST_TEST_REQUIRE(!std::filesystem::is_empty(scratch / "cache"));
  BOOST_TEST((points() == cold));

  append_file(logs / "run/metrics.csv", "20000,0,0.25\n");
  BOOST_TEST(contains(points(), "19999=0.5 20000=0.25\n"));
  rows.replace(rows.find("\n10000,20000,0.5"), 16, "\n10000,20000,0.7");
  put("run/metrics.csv", "step,tick,loss\n" + rows + "20000,0,0.25\n20001,0,1\n");
  BOOST_TEST(contains(points(), " 10000=0.7 "));
  flags.emplace_back("--tables_step=tick");
  BOOST_TEST(contains(points(), " 20000=0.7 "));
}

BOOST_AUTO_TEST_CASE(a_file_that_is_parsed_whole_has_a_limit) {
  put("job/trainer_state.json", "{");
  std::filesystem::resize_file(logs / "job/trainer_state.json", (std::uintmax_t{256} << 20U) + 1);
  BOOST_TEST(contains(complaints(), "longer than the limit of 256 MiB"));
}

BOOST_AUTO_TEST_CASE(a_pointer_of_git_lfs_is_named_and_unitys_meta_file_is_passed_over) {
  put(std::string("lfs/") + kEventFile, "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 12345\n");
  put(std::string("unity/") + kEventFile, losses(0, 2));
  put(std::string("unity/") + kEventFile + ".meta", "fileFormatVersion: 2\nguid: 0000000000000000\n");
  const auto said = complaints();
  BOOST_TEST(contains(said, "Git LFS pointer"));
  BOOST_TEST(!contains(said, ".meta"));
}

BOOST_AUTO_TEST_CASE(runs_are_watched_however_many_other_folders_come_first) {
  for (int index = 0; index < 9000; ++index) std::filesystem::create_directories(logs / "data" / std::to_string(index));
  put("run/a.trainlog", "step 1 loss=0.5\n");
  const Board board({.flags = {flags.front(), "--reload_interval=3600"}, .logdir = logs});
  board.wait_until_loaded();
  append_file(logs / "run/a.trainlog", "step 2 loss=0.5\n");
  board.wait_for_steps("run", {1, 2});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
