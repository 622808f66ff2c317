#include <future>
#include <vector>

#include "tests/plugins/profile/profile_board.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(profile_catalog_test, ProfileBoard)

BOOST_AUTO_TEST_CASE(finds_profiles_anywhere_without_event_files) {
  BOOST_TEST(!json("/data/plugins_listing")["profile"]["enabled"].truth());
  write_file(logdir() / "exp/plugins/profile/2026_01_01/host.op_profile.json", "{ \"as\": \"written\" }");
  write_file(logdir() / "exp/plugins/profile/empty/notes.txt", "");
  write_file(logdir() / "deep/er/worker.1.pt.trace.json", trace_of(""));
  wait_for(route("runs"), R"(["exp/empty","exp/2026_01_01","deep/er"])");
  BOOST_TEST(json("/data/plugins_listing")["profile"]["enabled"].truth());
  BOOST_TEST(get(route("run_tools?run=exp/2026_01_01")).body == R"(["op_profile"])");
  BOOST_TEST(ask("op_profile", "host.", "exp/2026_01_01").body == "{ \"as\": \"written\" }");
  BOOST_TEST(ask("op_stats", "worker.1", "deep/er").body == "[]");
}

BOOST_AUTO_TEST_CASE(a_trace_is_found_by_its_first_bytes) {
  const auto fixtures = source_path("tests/fixtures/profile");
  write_file(logdir() / "config.json", R"({"text": "\"traceEvents\": [", "ph": "X"})");
  write_file(logdir() / "empty.json", R"({"traceEvents": []})");
  write_file(logdir() / "late.json", R"({"metadata": {"profiler": ")" + std::string(99'999, 'x') +
                                         R"("}, "traceEvents": [)" + op("mm", 0, 1) + "]}");
  write_file(logdir() / "ranks.json", R"([{"name": "a", "ts": 1}])");
  write_file(logdir() / "rank0.json", trace_of(op("mm", 0, 1)));
  write_file(logdir() / "rank0.trace.json", trace_of(""));
  write_file(logdir() / "timeline", R"([{"args": {"data": {"frame": "a"}}, "ph": "M"},)" + op("mm", 0, 1));
  write_file(logdir() / "out.json",
             R"({"schemaVersion": 1, "distributedInfo": ")" + std::string(99'999, 'x') + R"(", "traceEvents": []})");
  std::filesystem::copy(fixtures / "torch_synthetic/gpu.pt.trace.json.gz", logdir() / "model.json.gz");
  write_file(logdir() / "z.xplane.pb", "");
  BOOST_TEST(wait_for(route("hosts?run=.&tag=steps"), R"("z")").body ==
             R"(["late","model","out","rank0","rank0.json","timeline","z"])");
}

BOOST_AUTO_TEST_CASE(names_never_become_paths) {
  write_file(logdir() / "inner/a.trace.json", trace_of(""));
  write_file(logdir() / "b.trace.json", trace_of(""));
  BOOST_TEST(ask("steps", "a", "inner").status == 200);
  BOOST_TEST(get(data_route("steps", "../b", "inner")).status == 404);
  BOOST_TEST(get(data_route("steps", "b", "inner/..")).status == 404);
  BOOST_TEST(get(data_route("steps", "b", logdir().string())).status == 404);
}

BOOST_AUTO_TEST_CASE(a_rewritten_file_is_read_again) {
  add("a", trace_of(op("old", 0, 1)));
  BOOST_TEST(names_in(data("op_stats", "a")) == Strings{"old"}, kEach);
  add("a", trace_of(op("newer", 0, 1)));
  BOOST_TEST(names_in(data("op_stats", "a")) == Strings{"newer"}, kEach);
}

BOOST_AUTO_TEST_CASE(traces_take_turns_in_a_small_budget_and_one_too_large_says_so) {
  const auto many = [](int count) {
    std::string events = op("work", 0, 1);
    for (int index = 1; index < count; ++index) events += ',' + op("work", 2 * index, 1);
    return trace_of(events);
  };
  const ProfileBoard board({.flags = {"--profile_memory_bytes=500000"}});
  const Strings hosts{"a", "b", "c", "d", "e", "a"};
  for (const auto& host : hosts) board.add(host, many(3000));
  for (const auto& host : hosts) BOOST_TEST(row_of(board.data("op_stats", host), "work")["count"].integer() == 3000);
  const Strings rivals{"f", "g", "h"};  // No two fit.
  for (const auto& host : rivals) board.add(host, many(8000));
  std::vector<std::future<Answer>> answers;
  answers.reserve(rivals.size());
  for (const auto& host : rivals) answers.push_back(std::async([&] { return board.ask("op_stats", host); }));
  for (auto& answer : answers) BOOST_TEST(contains(answer.get().body, "8000"));
  board.add("large", many(30'000));
  BOOST_TEST(contains(board.ask("op_stats", "large").body, "--profile_memory_bytes"));
}

BOOST_AUTO_TEST_CASE(more_traces_than_parsers_are_all_read) {
  const Strings hosts{"a", "b", "c", "d", "e", "f", "g", "h"};
  for (const auto& host : hosts) add(host, trace_of(op(host, 0, 1)));
  std::vector<std::future<Answer>> answers;
  for (const auto& host : hosts)
    answers.push_back(std::async(std::launch::async, [&] { return ask("op_stats", host); }));
  for (std::size_t index = 0; index < hosts.size(); ++index) {
    BOOST_TEST(names_in(Parsed(answers[index].get().body)) == Strings{hosts[index]}, kEach);
  }
}

BOOST_AUTO_TEST_CASE(a_link_to_a_folder_above_the_log_directory_is_not_followed) {
  const TemporaryDirectory outer;
  write_file(outer.path() / "elsewhere/a.trace.json", trace_of(""));
  write_file(outer.path() / "logs/mine/a.trace.json", trace_of(""));
  std::filesystem::create_directory_symlink("..", outer.path() / "logs/up");
  const ProfileBoard board({.logdir = outer.path() / "logs"});
  BOOST_TEST(board.wait_for(route("runs"), "mine").body == R"(["mine"])");
}

BOOST_AUTO_TEST_CASE(a_folder_is_listed_once_however_many_links_lead_to_it) {
  for (int level = 0; level < 6; ++level) {
    const auto folder = logdir() / std::to_string(level);
    std::filesystem::create_directory(folder);
    for (const char* name : {"left", "right"}) {
      std::filesystem::create_directory_symlink("../" + std::to_string(level + 1), folder / name);
    }
  }
  write_file(logdir() / "6/a.trace.json", trace_of(""));
  wait_until("the folder", [this] { return json(route("runs")).items().size() == 1; });
  BOOST_TEST(ask("steps", "a", "6").status == 200);
}

BOOST_AUTO_TEST_CASE(two_log_directories_keep_traces_of_one_name) {
  for (const char* folder : {"a", "b"}) write_file(logdir() / folder / "w.trace.json", trace_of(""));
  const Board two(
      {.flags = {"--logdir=", "--logdir_spec=" + (logdir() / "a").string() + ',' + (logdir() / "b").string()}});
  two.wait_for(route("runs"), ". (2)");
  BOOST_TEST(two.json(route("runs")).items().size() == 2U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
