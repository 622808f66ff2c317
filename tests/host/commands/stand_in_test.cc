#include <filesystem>

#include "tests/support/board.h"
#include "tests/support/ports.h"

namespace runboard::testing {

namespace fs = std::filesystem;

BOOST_FIXTURE_TEST_SUITE(stand_in_test, TemporaryDirectory)

BOOST_AUTO_TEST_CASE(tensorboards_flags_are_accepted_with_a_note) {
  const Strings idle{"--load_fast=true",
                     "--extra_data_server_flags=--x",
                     "--grpc_creds_type=ssl",
                     "--grpc_data_provider=",
                     "--purge_orphaned_data=False",
                     "--max_reload_threads=4",
                     "--reload_task=thread",
                     "--reload_multifile=true",
                     "--reload_multifile_inactive_secs=-1",
                     "--generic_data=auto",
                     "--detect_file_replacement=true",
                     "--verbosity=1",
                     "--nologtostderr",
                     "--alsologtostderr",
                     "--log_dir=x",
                     "--logger_levels=a:INFO",
                     "--noshowprefixforinfo",
                     "--stderrthreshold=info",
                     "--nopdb",
                     "--nopdb_post_mortem",
                     "--norun_with_pdb",
                     "--profile_file=x",
                     "--nouse_cprofile_for_profiling",
                     "--run_with_profiling"};
  Strings flags = idle;
  flags.insert(flags.end(), {"serve", "-v", "-1", "--reuse_port", "False", "--db=", "--undefok=gone", "--gone=1"});
  Board board({.flags = flags});
  for (const auto& flag : idle)
    BOOST_TEST(contains(board.process().errors(), flag.substr(0, flag.find('=')) + " has no effect: "));
  BOOST_TEST(board.get("/data/runs").status == 200);

  BOOST_TEST(run_host({"--version_tb"}).output == "2.20.0\n");
  for (const char* help : {"--helpfull", "-?"}) BOOST_TEST(contains(run_host({help}).output, "--logdir"));
  BOOST_TEST(run_host({"--logdir=x", "--only_check_args"}).code == 0);
  BOOST_TEST(run_host({"--logdir=x", "--only_check_args", "--gone"}).code == 2);
}

BOOST_AUTO_TEST_CASE(a_command_opens_no_port_and_writes_nothing) {
  const TakenPort taken;
  BOOST_TEST(
      run_host({"--inspect", "--logdir", path(), "--debugger_data_server_grpc_port=" + std::to_string(taken.number())})
          .code == 0);
  BOOST_TEST(fs::is_empty(path()));
}

BOOST_AUTO_TEST_CASE(a_port_can_be_shared) {
  const Strings flags{"--reuse_port=true", "--port=" + std::to_string(free_port())};
  const Board first({.flags = flags});
  BOOST_TEST(Board({.flags = flags}).port() == first.port());
}

BOOST_AUTO_TEST_CASE(under_its_name_it_prints_tensorboards_line) {
  fs::create_symlink(host_program(), path() / "tensorboard");
  Board board({.flags = {"--path_prefix=/tb/"}, .program = {path() / "tensorboard", "serve"}});
  const auto line =
      "\nTensorBoard 2.20.0 at http://localhost:" + std::to_string(board.port()) + "/tb/ (Press CTRL+C to quit)\n";
  BOOST_TEST(contains(board.process().errors(), line));
  BOOST_TEST(board.process().output().empty());
  BOOST_TEST(board.get("/tb/data/plugin/scalars/tags").status == 200);
}

BOOST_AUTO_TEST_CASE(the_info_file_is_as_notebooks_expect_and_goes_at_the_end) {
  for (const int signal : {SIGTERM, SIGINT}) {
    Board board({.flags = {"--window_title", "é😀\"\\\n\x7f\xff"},
                 .logdir = "/absent",
                 .environment = {"TMPDIR=" + path().string()},
                 .program = {"env", "-C", "/", host_program()}});
    const auto file = path() / ".tensorboard-info" / ("pid-" + std::to_string(board.process().id()) + ".info");
    const Parsed info(read_file(file));
    BOOST_TEST((fs::status(file.parent_path()).permissions() == fs::perms::all));
    BOOST_TEST(info["port"].integer() == board.port());
    BOOST_TEST(info["pid"].integer() == board.process().id());
    BOOST_TEST(info["start_time"].integer() > kEpoch);
    BOOST_TEST(info["logdir"].text() + info["db"].text() + info["path_prefix"].text() == "/absent");
    BOOST_TEST(run_command({"sh", "-c", R"(echo "$0" | base64 -d)", info["cache_key"].text()}).output ==
               R"({"arguments":["--logdir=/absent","--port=0","--reload_interval=0.1","--window_title",)"
               R"("\u00e9\ud83d\ude00\"\\\n\u007f\udcff"],"configure_kwargs":{},"working_directory":"/"})");
    BOOST_TEST(board.process().stop(signal) == 0);
    BOOST_TEST(!fs::exists(file));
  }
}

BOOST_AUTO_TEST_CASE(a_killed_server_leaves_no_info_file_for_a_notebook) {
  const auto folder = path() / ".tensorboard-info";
  const auto in_folder = "TMPDIR=" + path().string();
  Board({.environment = {in_folder}}).process().stop(SIGKILL);
  BOOST_TEST(!fs::is_empty(folder));
  Board next({.environment = {in_folder, "TENSORBOARD_BINARY=" + host_program()}});
  BOOST_TEST(std::distance(fs::directory_iterator(folder), {}) == 1);
  next.process().stop(SIGKILL);
  BOOST_CHECK_NO_THROW(wait_until("the file to go", [&] { return fs::is_empty(folder); }));
}

BOOST_AUTO_TEST_CASE(inspect_prints_tags_steps_and_damage) {
  const auto file = path() / "train" / kEventFile;
  const auto sound = losses(0, 10) + losses(5, 8, 100);
  write_file(file, sound + "broken bytes, twenty" + scalar("rate\x1b", 3, 1, kEpoch));
  const std::string table =
      "  written from 2023-11-14 22:13:20 UTC to 2023-11-14 22:15:07 UTC\n"
      "  PLUGIN   TAG       STEPS  FIRST STEP  LAST STEP  REPEATS  ABANDONED\n"
      "  scalars  loss          8           0          7           5, by going back to step 5\n"
      "  scalars  rate\\x1B      1           3          3\n"
      "  damage: 20 bytes at offset " +
      std::to_string(sound.size()) + " of " + file.string() + ": a record's length fails its checksum\n\n";
  BOOST_TEST(run_host({"--inspect", "--logdir", path()}).output ==
             "train  (" + file.parent_path().string() + ")\n" + table);
  BOOST_TEST(run_host({"--inspect", "--event_file", file}).output == file.string() + '\n' + table);
  const auto of_one_tag = run_host({"--inspect", "--logdir", path(), "--tag=loss"}).output;
  BOOST_TEST(contains(of_one_tag, "loss"));
  BOOST_TEST(!contains(of_one_tag, "rate"));

  BOOST_TEST(run_host({"--inspect"}).code == 1);
  BOOST_TEST(run_host({"--inspect", "--logdir", path(), "--event_file", file}).code == 1);
  BOOST_TEST(run_host({"--inspect", "--logdir", path() / "absent"}).code == 1);
  BOOST_TEST(contains(run_host({"--inspect", "--event_file", path() / "absent"}).errors, "No such file"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
