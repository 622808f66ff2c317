// The host as a program: what it prints, and how it ends.
#include <sys/stat.h>

#include <regex>

#include "tests/support/board.h"
#include "tests/support/ports.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(process_test)

namespace fs = std::filesystem;

BOOST_AUTO_TEST_CASE(the_ready_line_goes_to_stderr) {
  Board board({.flags = {"--path_prefix=/lab/"}});
  BOOST_TEST(contains(board.process().errors(),
                      " at http://localhost:" + std::to_string(board.port()) + "/lab/ (Press CTRL+C to quit)\n"));
  BOOST_TEST(board.process().output().empty());
}

BOOST_AUTO_TEST_CASE(a_stderr_that_nobody_reads_holds_up_neither_loading_nor_the_end) {
  const TemporaryDirectory folder;
  constexpr std::size_t kRuns = 600;  // Their warnings are more than a pipe holds.
  for (std::size_t run = 0; run < kRuns; ++run) {
    write_file(folder / "logs" / std::to_string(run) / kEventFile, std::string(40, 'x') + losses(0, 1));
  }
  BOOST_TEST_REQUIRE(::mkfifo((folder / "pipe").c_str(), 0600) == 0);
  const auto port = free_port();
  Process host({"sh", "-c", R"(exec "$@" 2<>"$0")", folder / "pipe", host_program(), "--no_cache", "--logdir",
                folder / "logs", "--port=" + std::to_string(port)});
  wait_until("all runs", [&] {
    try {
      Client client(port);
      client.send({.target = "/data/plugin/scalars/export"});
      return std::cmp_equal(std::ranges::count(client.receive().body, '\n'), 1 + kRuns);
    } catch (const std::runtime_error&) {
      return false;
    }
  });
  BOOST_TEST(host.stop() == 0);
}

BOOST_AUTO_TEST_CASE(the_version_is_a_bare_number_on_stdout) {
  const auto outcome = run_host({"--version"});
  BOOST_TEST(outcome.code == 0);
  BOOST_TEST(std::regex_match(outcome.output, std::regex(R"(\d+\.\d+\.\d+\n)")), outcome.output);
}

BOOST_AUTO_TEST_CASE(help_is_grouped_by_plugin) {
  const auto outcome = run_host({with_exerciser(), "-h"});
  BOOST_TEST(outcome.code == 0);
  BOOST_TEST(contains(outcome.output, "Flags of runboard:\n  --logdir DIR\n"));
  BOOST_TEST(contains(outcome.output,
                      "Flags of the plugin exerciser:\n  --exerciser_count NUMBER\n      A number that must not be "
                      "negative. Default: 3\n"));
}

BOOST_AUTO_TEST_CASE(exit_codes_are_tensorboards) {
  struct Case {
    Strings arguments;
    int code;
    std::string message;
  };
  for (const auto& [arguments, code, message] : std::vector<Case>{
           {{}, 1, "no log directory"},
           {{"--logdir=a", "--logdir_spec=b"}, 1, "exclude each other"},
           {{"--logdir=a", "--host=localhost", "--bind_all"}, 1, "exclude each other"},
           {{"--logdir=a", "--path_prefix=lab"}, 1, "must start with a slash"},
           {{"--lodgir=a"}, 2, "unknown flag --lodgir; did you mean --logdir?"},
           {{"--logdir=a", "--port=many"}, 2, "--port cannot be"},
           {{"logs"}, 2, "--logdir logs"},
       }) {
    const auto outcome = run_host(arguments);
    BOOST_TEST(outcome.code == code, message);
    BOOST_TEST(contains(outcome.errors, message));
  }
}

BOOST_AUTO_TEST_CASE(a_taken_port_is_named) {
  const Board first;
  const auto port = std::to_string(first.port());
  const auto outcome = run_host({"serve", "--logdir=a", "--port", port});
  BOOST_TEST(outcome.code == 255);
  BOOST_TEST(contains(outcome.errors, "cannot listen on port " + port + " of localhost: Address already in use"));
}

BOOST_AUTO_TEST_CASE(the_default_port_is_the_first_free_one_from_6006) {
  const Board first({.flags = {"--port=default"}});
  const Board second({.flags = {"--port=default"}});
  BOOST_TEST(first.port() >= 6006);
  BOOST_TEST(second.port() > first.port());
  BOOST_TEST(second.port() < 6106);
}

BOOST_AUTO_TEST_CASE(a_signal_ends_it_in_good_order_even_with_clients_waiting) {
  for (const int signal : {SIGINT, SIGTERM}) {
    ExerciserBoard board;
    const Client polling(board.port());
    const Client not_reading(board.port());
    polling.send({.target = ExerciserBoard::route("poll")});
    not_reading.send({.target = ExerciserBoard::route("stream?lines=1000000000")});
    board.wait_for_waiting(2);
    BOOST_TEST(board.process().stop(signal) == 0);
    BOOST_TEST(board.process().errors().ends_with("exerciser: stopped\nrunboard: exerciser: destroyed\n"),
               board.process().errors());
  }
}

BOOST_AUTO_TEST_CASE(a_stuck_handler_cannot_keep_it_alive) {
  ExerciserBoard board;
  const Client stuck(board.port());
  stuck.send({.target = ExerciserBoard::route("block")});
  board.wait_for_waiting(1);
  BOOST_TEST(board.process().stop() == 0);
  BOOST_TEST(contains(board.process().errors(), "did not stop in time"));
}

BOOST_AUTO_TEST_CASE(a_terminal_shows_progress_and_names_cannot_steer_it) {
  const TemporaryDirectory logs;
  write_file(logs / "\033[2J" / kEventFile, losses(0, 2) + "noise" + losses(2, 3));
  Process terminal({"script", "--quiet", "--flush", "--command",
                    "exec " + host_program() + " --port 0 --logdir " + logs.path().string(), "/dev/null"});
  wait_until("the load to end", [&] { return bool(contains(terminal.output(), "read 1 file")); });
  BOOST_TEST(contains(terminal.output(), "Loading: 0%"));
  BOOST_TEST(contains(terminal.output(), "\\x1B[2J"));
  terminal.stop();
}

BOOST_AUTO_TEST_CASE(without_its_plugins_it_runs_and_says_so) {
  const TemporaryDirectory prefix;
  fs::create_directories(prefix / "bin");
  fs::copy(host_program(), prefix / "bin/runboard");
  fs::copy(build_path("lib"), prefix / "lib", fs::copy_options::recursive);
  for (const auto& module : fs::directory_iterator(prefix / "lib/runboard/plugins")) fs::remove(module);

  Board board({.program = {prefix / "bin/runboard"}});
  board.append("run", losses(0, 2));
  board.wait_for("/data/runs", "run");
  BOOST_TEST(board.get("/data/plugin/scalars/tags").status == 404);
  BOOST_TEST(board.get("/data/plugins_listing").body == "{}");
  BOOST_TEST(board.get("/").status == 200);
  BOOST_TEST(contains(board.process().errors(), "no plugins are loaded"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
