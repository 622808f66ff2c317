// Slow clients, unruly plugins, and limits on memory and threads.
#include <list>

#include "host/platform/cgroup.h"
#include "tests/support/board.h"

namespace runboard::testing {
namespace staying_up_test {

namespace fs = std::filesystem;

Launch with_unruly() { return {.flags = {"--plugin_dir=" + build_path("tests/fixtures/unruly").string()}}; }

std::list<Client> clients_that_do_not_read(const Board& board, const std::string& target, int count) {
  std::list<Client> clients;
  for (int made = 0; made < count; ++made) clients.emplace_back(board.port()).send({.target = target});
  return clients;
}

std::ptrdiff_t threads_of(const Process& process) {
  return std::distance(fs::directory_iterator("/proc/" + std::to_string(process.id()) + "/task"), {});
}

}  // namespace staying_up_test

BOOST_AUTO_TEST_SUITE(staying_up_test)

BOOST_FIXTURE_TEST_CASE(answers_that_wait_for_their_clients_hold_no_thread, ExerciserBoard) {
  const auto clients = clients_that_do_not_read(*this, route("send?lines=1000000000"), 100);
  wait_for_waiting(100);
  BOOST_CHECK_NO_THROW(wait_until("the threads to end", [&] { return threads_of(process()) < 25; }));
  BOOST_TEST(process().stop() == 0);
  BOOST_TEST(process().errors().ends_with("exerciser: destroyed\n"));
}

BOOST_AUTO_TEST_CASE(whole_answers_beyond_a_few_wait_on_disk) {
  Board board(with_unruly());
  const auto clients = clients_that_do_not_read(board, "/data/plugin/unruly/large", 10);
  wait_until("the answers", [&] { return split(board.process().errors(), '\n').size() > 10; });
  const auto is_unnamed = [](const fs::directory_entry& descriptor) {
    std::error_code closed;
    return fs::read_symlink(descriptor, closed).filename().string().starts_with('#');
  };
  const fs::directory_iterator descriptors("/proc/" + std::to_string(board.process().id()) + "/fd");
  BOOST_TEST(std::ranges::count_if(descriptors, is_unnamed) >= 6);
  const auto body = board.get("/data/plugin/unruly/large").body;
  BOOST_TEST((body == std::string(std::size_t{20} << 20U, 'x') + "end"));
}

BOOST_AUTO_TEST_CASE(a_plugin_that_hangs_leaves_the_others_answering) {
  Board board(with_unruly());
  board.append("run", losses(0, 2));
  BOOST_TEST(board.json("/data/plugins_listing")["unruly"]["enabled"].truth());
  const auto clients = clients_that_do_not_read(board, "/data/plugin/unruly/hang", 300);
  wait_until("the hang", [&] { return bool(contains(board.process().errors(), "hanging")); });
  board.wait_for_steps("run", {0, 1});
  BOOST_TEST(board.json("/data/plugins_listing")["unruly"]["enabled"].truth());
  board.process().stop(SIGKILL);
}

BOOST_FIXTURE_TEST_CASE(a_request_that_runs_out_of_memory_names_the_limit, ExerciserBoard) {
  BOOST_TEST(contains(get(route("hoard")).body, "there is not enough memory under the limit of "));
}

// A sanitizer reports crashes itself, and cannot run in a small address space.
#ifndef RUNBOARD_IS_SANITIZED

BOOST_AUTO_TEST_CASE(a_crash_names_the_plugin_on_whichever_thread) {
  for (const std::string route : {"crash", "crash_apart"}) {
    Launch launch = with_unruly();
    launch.program = {"prlimit", "--core=0", host_program()};
    Board board(launch);
    BOOST_CHECK_THROW(std::ignore = board.get("/data/plugin/unruly/" + route), std::runtime_error);
    BOOST_TEST(board.process().wait() != 0);
    BOOST_TEST(contains(board.process().errors(), "crashed while the plugin unruly was running"));
  }
}

BOOST_AUTO_TEST_CASE(logs_larger_than_the_memory_are_served_as_far_as_they_fit) {
  const TemporaryDirectory logs;
  std::string many_tags;
  for (int tag = 0; tag < 20'000; ++tag) many_tags += scalar("layer" + std::to_string(tag), 0, 1, kEpoch);
  write_file(logs / "00" / kEventFile, losses(0, 2) + many_tags);
  for (int run = 10; run < 60; ++run) fs::create_directory_symlink("00", logs / std::to_string(run));
  Board board({.logdir = logs.path(), .program = {"prlimit", "--data=100000000", host_program()}});
  board.wait_for("/data/changes", "the limit of 95 MiB on data (ulimit -d)");
  board.wait_for_steps("00", {0, 1});
  BOOST_TEST(board.process().stop() == 0);
}

// Root is exempt from the limit, and any other user has processes of their own that count against it.
BOOST_AUTO_TEST_CASE(any_limit_on_threads_is_borne_or_named,
                     *boost::unit_test::precondition([](auto) { return ::geteuid() == 0; })) {
  const TemporaryDirectory logs;
  fs::permissions(logs.path(), fs::perms::others_read | fs::perms::others_exec, fs::perm_options::add);
  write_file(logs / "run" / kEventFile, losses(0, 2));
  const auto limited_to = [](int threads) -> Strings {
    return {"setpriv",        "--reuid=54321", "--regid=54321",
            "--clear-groups", "prlimit",       "--nproc=" + std::to_string(threads),
            host_program()};
  };
  for (int threads = 1; threads <= 6; ++threads) {
    Strings command = limited_to(threads);
    command.insert(command.end(), {"--port=0", "--no_cache", "--logdir", logs.path()});
    const auto outcome = run_command(command);
    BOOST_TEST(outcome.code == 1);
    BOOST_TEST(contains(outcome.errors, "the limit of " + std::to_string(threads) + " on your processes and threads"));
  }
  const Board board({.flags = {"--no_cache"}, .logdir = logs.path(), .program = limited_to(12)});
  const auto clients = clients_that_do_not_read(board, "/data/plugin/scalars/export", 20);
  board.wait_for_steps("run", {0, 1});
}

#endif

BOOST_AUTO_TEST_CASE(the_lowest_limit_of_a_cgroup_and_those_above_it_counts) {
  const TemporaryDirectory root;
  write_file(root / "proc/self/cgroup", "0::/job/step\n");
  write_file(root / "sys/fs/cgroup/job/cpu.max", "250000 100000\n");
  write_file(root / "sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  write_file(root / "sys/fs/cgroup/job/memory.max", "2000\n");
  write_file(root / "sys/fs/cgroup/job/step/memory.max", "1000\n");
  auto limits = host::CgroupLimits::read(root.path());
  BOOST_TEST(limits.cores.value_or(0) == 2.5);
  BOOST_TEST(limits.memory_bytes.value_or(0) == 1000U);
  BOOST_TEST(!limits.threads);

  // Version 1, in a container that has its own group at the top.
  write_file(root / "proc/self/cgroup", "4:cpu,cpuacct:/docker/a1\n3:cpuset:/docker/a1\n");
  write_file(root / "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  write_file(root / "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  limits = host::CgroupLimits::read(root.path());
  BOOST_TEST(limits.cores.value_or(0) == 0.5);
  BOOST_TEST(!limits.memory_bytes);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
