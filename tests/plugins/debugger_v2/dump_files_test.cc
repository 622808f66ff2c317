// Dumps that appear, grow, are damaged, are replaced and go.

#include "tests/plugins/debugger_v2/dump_board.h"

namespace runboard::testing::dumps {

BOOST_AUTO_TEST_SUITE(dump_files_test)

BOOST_FIXTURE_TEST_CASE(the_plugin_is_active_while_there_is_a_dump, DumpBoard) {
  const auto is_active = [&] { return json("/data/plugins_listing")["debugger-v2"]["enabled"].truth(); };
  BOOST_TEST(!is_active());
  BOOST_TEST(get(route("runs")).body == "{}");
  publish();
  await("runs", R"({"__default_debugger_run__":{"start_time":1)");
  BOOST_TEST(is_active());
  std::filesystem::remove(path_of("metadata"));
  await("runs", "{}");
  BOOST_TEST(!is_active());
}

BOOST_FIXTURE_TEST_CASE(a_half_written_record_is_read_once_complete, DumpBoard) {
  const auto second = execution({.type = "Second"});
  add("execution", execution({}) + second.substr(0, 30));
  publish();
  await_size("eager", 1);
  BOOST_TEST(ask("overview")["damage_count"].integer() == 0);
  add("execution", second.substr(30));
  await("execution/digests", "Second");
  BOOST_TEST(ask("overview")["damage_count"].integer() == 0);
}

BOOST_FIXTURE_TEST_CASE(a_trace_may_come_before_its_op_its_frames_and_its_source, DumpBoard) {
  const std::string step = "step?timeline=graph&index=0";
  add(kTraces, trace("x"));
  publish();
  await(step, R"("recorded":false)");
  add("graphs", op("Exp", "x"));
  await(step, R"("stack":[{}])");
  add("stack_frames", frame("x", 0));
  await(step, R"("line":1)");
  add("source_files", source("train.py"));
  await(step, "train.py");
  BOOST_TEST(ask(step)["type"].text() == "Exp");
}

BOOST_FIXTURE_TEST_CASE(a_damaged_record_costs_only_itself, DumpBoard) {
  const auto sound = trace("x");
  add(kTraces, sound + flipped(sound, 20) + sound + wire::record("\x0a\x7f") + trace("short", doubles({1})) +
                   execution({}) +
                   trace("shape", shaped(RUNBOARD_FLOAT64, 9) + bytes_field(4, "12345678"), kFullTensor) + sound +
                   flipped(sound, 20));
  publish();
  await_size("graph", 3);
  const auto damage = ask("overview")["damage"].items();
  BOOST_TEST_REQUIRE(damage.size() == 6U);
  BOOST_TEST(damage[0]["file"].text() == path_of(kTraces).filename().string());
  BOOST_TEST(damage[0]["offset"].integer() == std::ssize(sound));
  const Strings reasons{"checksum", "garbled", "not 5 numbers", "not a graph trace", "shape disagrees", "checksum"};
  for (std::size_t at = 0; at < reasons.size(); ++at) BOOST_TEST(contains(damage[at]["reason"].text(), reasons[at]));
}

BOOST_FIXTURE_TEST_CASE(a_damaged_source_never_makes_a_frame_name_the_wrong_file, DumpBoard) {
  add("source_files", flipped(source("a.py"), 20) + source("b.py") + source("c.py").substr(9) + source("d.py"));
  add("stack_frames", frame("a", 0) + frame("b", 1) + frame("c", 2));
  add(kTraces, trace("x"));
  publish();
  await_size("graph", 1);
  Strings paths;
  for (const auto& one : ask("stack_frames/stack_frames?stack_frame_ids=a,b,c")["stack_frames"].items()) {
    paths.push_back(one.at(1).text());
  }
  BOOST_TEST(paths == (Strings{"", "b.py", ""}), kEach);
}

BOOST_FIXTURE_TEST_CASE(damaged_metadata_does_not_hide_the_dump, DumpBoard) {
  add(kTraces, trace("x"));
  add("metadata", flipped(metadata("first", 1), 20));
  await_size("graph", 1);
  BOOST_TEST(contains(ask("overview")["damage"].at(0)["file"].text(), ".metadata"));
}

BOOST_FIXTURE_TEST_CASE(a_file_that_is_written_over_or_deleted_is_read_anew, DumpBoard) {
  add(kTraces, trace("a") + trace("a"));
  publish();
  await_size("graph", 2);
  write_file(path_of(kTraces), trace("b") + trace("b") + trace("b", with_nans(1)));
  await_size("graph", 3);
  BOOST_TEST(ask("rows?timeline=graph&filter=b")["total"].integer() == 3);
  std::filesystem::remove(path_of(kTraces));
  await_size("graph", 0);
}

BOOST_FIXTURE_TEST_CASE(other_hosts_add_only_their_traces, DumpBoard) {
  add(kTraces, trace("chief"));
  append_file(path_of(kTraces, "0.worker"), trace("worker"));
  append_file(path_of("execution", "0.worker"), execution({}));
  publish();
  append_file(path_of("metadata", "0.worker"), metadata("first", 2));
  await_size("graph", 2);
  BOOST_TEST(ask("overview")["eager"]["size"].integer() == 0);
  BOOST_TEST(ask("runs").keys().size() == 1U);
}

BOOST_FIXTURE_TEST_CASE(the_first_alert_of_several_hosts_is_the_earliest_by_the_clock, DumpBoard) {
  const auto early =
      bytes_field(1, "g") + bytes_field(2, "worker") + integer_field(4, kConciseHealth) + bytes_field(5, with_nans(1));
  add(kTraces, trace("chief", with_nans(1)));
  append_file(path_of(kTraces, "0.worker"), debug_event(10, early, 1.5));
  publish();
  append_file(path_of("metadata", "0.worker"), metadata("first", 2));
  await_size("graph", 2);
  BOOST_TEST(ask("overview")["first_alert"]["index"].integer() == 1);
}

BOOST_FIXTURE_TEST_CASE(only_the_default_and_the_latest_dumps_stay_indexed, DumpBoard) {
  publish();
  for (int folder = 0; folder < 12; ++folder) {
    const auto name = "d" + std::to_string(folder);
    append_file(logdir() / name / "tfdbg_events.1.host.metadata", metadata(name, 1));
  }
  await("runs", "d11");
  const auto id_of = [&](const std::string& run) {
    BOOST_TEST(get(route("alerts", run)).status == 200);
    return json(route("overview", run))["id"].integer();
  };
  const auto usual = ask("overview")["id"].integer();
  Steps ids;
  for (int folder = 0; folder < 12; ++folder) ids.push_back(id_of("d" + std::to_string(folder)));
  BOOST_TEST(id_of("d4") == ids[4]);
  BOOST_TEST(id_of("d0") != ids[0]);
  BOOST_TEST(ask("overview")["id"].integer() == usual);
}

BOOST_FIXTURE_TEST_CASE(a_rerun_becomes_the_default_and_the_earlier_dump_stays, DumpBoard) {
  add(kTraces, trace("earlier"));
  publish();
  await_size("graph", 1);
  append_file(path_of(kTraces, "9.host"), trace("later"));
  append_file(path_of("metadata", "9.host"), metadata("second", 9));
  await("graph_execution/digests", "later");
  BOOST_TEST(contains(get(route("graph_execution/digests", ".@tfdbg_events.1.host")).body, "earlier"));
}

BOOST_AUTO_TEST_CASE(dumps_in_folders_are_runs_named_after_them) {
  const DumpBoard board({.logdir = source_path("tests/fixtures/debugger_v2")});
  board.await("runs", "shape");
  BOOST_TEST(board.ask("runs").keys() == (Strings{"full_health", "shape"}), kEach);
  board.wait_for(DumpBoard::route("rows?timeline=graph", "shape"), R"("shape":[2.0,3.0])");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing::dumps
