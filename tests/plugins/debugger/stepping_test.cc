#include <limits>

#include "tests/plugins/debugger/debugger_board.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(stepping_test)

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

BOOST_AUTO_TEST_CASE(without_a_port_it_is_listed_as_not_enabled) {
  Board board;
  BOOST_TEST(!board.json("/data/plugins_listing")["debugger"]["enabled"].truth());
  BOOST_TEST(board.json(DebuggerBoard::route("status"))["mode"].text() == "off");
  const auto answer = board.get(DebuggerBoard::route("ack"));
  BOOST_TEST(answer.status == 404);
  BOOST_TEST(contains(answer.body, "--debugger_port"));
  BOOST_TEST(!contains(read_file("/proc/" + std::to_string(board.process().id()) + "/maps"), "grpc"));
}

BOOST_AUTO_TEST_CASE(unusable_ports_stop_the_start) {
  const TemporaryDirectory logs;
  const TakenPort taken;
  const auto refusal = [&](Strings flags) {
    flags.insert(flags.end(), {"--logdir", logs.path(), "--port=0"});
    const auto outcome = run_host(flags);
    BOOST_TEST(outcome.code == 1);
    return outcome.errors;
  };
  BOOST_TEST(contains(refusal({"--debugger_port=6064", "--debugger_data_server_grpc_port=6065"}), "choose one mode"));
  BOOST_TEST(contains(refusal({"--debugger_port=65536"}), "at most 65535"));
  BOOST_TEST(contains(refusal({kPills + std::to_string(taken.number())}), "Address already in use"));
  BOOST_TEST(std::filesystem::is_empty(logs.path()));
}

BOOST_FIXTURE_TEST_CASE(several_browsers_wait_for_one_message, DebuggerBoard) {
  Client first(port());
  Client second(port());
  for (Client* browser : {&first, &second}) browser->send({.target = route("comm", {{"pos", "1"}})});
  const auto stream = open();
  stream->write(run_start_event());
  for (Client* browser : {&first, &second})
    BOOST_TEST(contains(browser->receive().body, R"("run_key":["","loss:0",""])"));
}

BOOST_FIXTURE_TEST_CASE(a_surplus_or_stale_ack_releases_nothing, DebuggerBoard) {
  post("ack");
  const auto stream = begin_run();
  post("ack");
  stream->write(floats_event("a", {1}).encode());
  next_message();
  post("ack", {{"pos", "1"}});
  BOOST_TEST(ask("status")["session"]["stop"]["pos"].integer() == 2);
  post("ack", {{"pos", "2"}});
  expect_clean_end(*stream);
}

BOOST_FIXTURE_TEST_CASE(only_a_breakpoint_gets_a_reply, DebuggerBoard) {
  post("gates", {{"state", "break"}, {"tensors", R"([["a", 0, "DebugIdentity"]])"}});
  set_gate("b", "watch");
  const auto stream = begin_run();
  for (const auto& [node, kind] : Headers{{"b", "watch"}, {"a", "breakpoint"}}) {
    stream->write(floats_event(node, {1}).encode());
    next_message();
    BOOST_TEST(ask("status")["session"]["stop"]["kind"].text() == kind);
    post("ack");
  }
  expect_clean_end(*stream, 1);
}

BOOST_FIXTURE_TEST_CASE(the_page_lifts_a_breakpoint_only_with_its_own_reply, DebuggerBoard) {
  for (const char* node : {"a", "b", "c"}) set_gate(node, "break");
  const auto stream = begin_run();
  for (const char* node : {"a", "b", "c"}) stream->write(floats_event(node, {1}).encode());
  next_message();
  post("gates", {{"state", "disable"}, {"tensors", R"([["b", 0, "DebugIdentity"]])"}});
  post("gates", {{"state", "watch"}, {"tensors", R"([["c", 0, "DebugIdentity"]])"}});
  post("ack");
  BOOST_TEST(next_reply(*stream).empty());
  BOOST_TEST(contains(next_reply(*stream), wire::integer_field(1, 1) + wire::bytes_field(2, "b")));
  BOOST_TEST(contains(next_reply(*stream), wire::integer_field(1, 2) + wire::bytes_field(2, "c")));
  BOOST_TEST(next_message()["data"]["node_name"].text() == "c");
  post("ack");
  expect_clean_end(*stream);
}

BOOST_FIXTURE_TEST_CASE(a_second_program_is_told_of_a_closed_gate_too, DebuggerBoard) {
  const auto reply_to_run = [&](std::int64_t index) {
    const auto stream = open();
    stream->write(run_start_event(index));
    step();
    auto reply = next_reply(*stream);
    expect_clean_end(*stream);
    return reply;
  };
  set_gate("closed", "disable");
  BOOST_TEST(contains(reply_to_run(7), "closed"));
  BOOST_TEST(reply_to_run(8).empty());
  BOOST_TEST(contains(reply_to_run(3), "closed"));
}

BOOST_FIXTURE_TEST_CASE(a_restarted_program_is_told_the_open_gates, DebuggerBoard) {
  set_gate("kept", "break");
  expect_clean_end(*begin_run());
  const auto stream = open();
  stream->write(run_start_event());
  step();
  BOOST_TEST(contains(next_reply(*stream), "kept"));
}

BOOST_FIXTURE_TEST_CASE(a_restarted_program_has_neither_the_old_ones_values_nor_its_continue, DebuggerBoard) {
  const auto old = begin_run();
  post("continue", {{"runs", "100"}});
  old->write(floats_event("loss", {kNan}).encode());
  expect_clean_end(*old);
  const auto stream = open();
  stream->write(run_start_event());
  const Parsed session = Parsed(wait_for(route("status"), R"("waiting":1)").body)["session"];
  BOOST_TEST(session["outcome"]["text"].text() == "A new program has started.");
  BOOST_TEST(ask("tensors")["tensors"].items().empty());
}

BOOST_FIXTURE_TEST_CASE(set_state_leaves_no_tensor_waiting_that_was_already_on_its_way, DebuggerBoard) {
  for (const char* node : {"a", "b"}) set_gate(node, "break");
  const auto stream = begin_run();
  for (const char* node : {"a", "b"}) stream->write(floats_event(node, {1}).encode());
  next_message();
  set_gate("b", "disable");
  post("ack");
  expect_clean_end(*stream, 2);
}

BOOST_FIXTURE_TEST_CASE(a_graph_after_the_metadata_needs_no_ack, DebuggerBoard) {
  const auto stream = begin_run();
  const auto graph = wire::bytes_field(1, wire::bytes_field(1, "only"));
  stream->write(wire::bytes_field(4, "1,cpu,2|1|2|" + graph.substr(3)));
  stream->write(wire::bytes_field(4, "1,cpu,2|0|2|" + graph.substr(0, 3)));
  expect_clean_end(*stream, 1);
  BOOST_TEST(contains(get(route("debugger_graph", {{"run_key", R"(["","loss:0",""])"}, {"device_name", "cpu"}})).body,
                      "only"));
}

BOOST_FIXTURE_TEST_CASE(continue_stops_at_the_start_of_the_nth_run, DebuggerBoard) {
  post("continue", {{"runs", "3"}});
  for (int run = 1; run <= 2; ++run) {
    const auto stream = open();
    stream->write(run_start_event(run));
    stream->write(floats_event("a", {kNan}).encode());
    expect_clean_end(*stream, 1);
  }
  const auto stream = open();
  stream->write(run_start_event(3));
  wait_for(route("status"), R"("stop":{"pos":5,"kind":"run")");
  BOOST_TEST(ask("status")["session"]["outcome"]["text"].text() == "Stopped after 3 runs.");
}

BOOST_AUTO_TEST_CASE(continue_stops_at_the_first_tensor_that_meets_the_condition) {
  const std::vector<TensorEvent> tensors{floats_event("calm", {1, 1}),         floats_event("empty", {}),
                                         floats_event("wide", {-4, 6}),        floats_event("high", {7, 9}),
                                         floats_event("endless", {kInfinity}), floats_event("lost", {1, kNan})};
  const auto crossing = [](const char* until, const char* comparison, const char* threshold) {
    return Headers{{"until", until}, {"comparison", comparison}, {"threshold", threshold}};
  };
  const std::vector<std::pair<Headers, std::string>> goals{
      {{{"until", "nan"}}, "lost:0 holds NaN in 1 of 2 elements."},
      {{{"until", "nan_or_inf"}}, "endless:0 holds an infinity in 1 of 1 element."},
      {{{"until", "nan_or_inf"}, {"watch_key", "lost:0:DebugIdentity"}}, "lost:0 holds NaN in 1 of 2 elements."},
      {crossing("min", "above", "1"), "The minimum of high:0 is 7, above 1."},
      {crossing("min", "below", "1"), "The minimum of wide:0 is -4, below 1."},
      {crossing("max", "above", "6"), "The maximum of high:0 is 9, above 6."},
      {crossing("range", "above", "9"), "The range of wide:0 is 10, above 9."},
      {crossing("mean", "above", "1.5"), "The mean of high:0 is 8, above 1.5."},
      {crossing("std", "above", "4"), "The standard deviation of wide:0 is 5, above 4."}};
  const DebuggerBoard board;
  for (const auto& [goal, outcome] : goals) {
    BOOST_TEST(board.post("continue", goal).status == 200);
    const auto stream = board.open();
    for (const auto& tensor : tensors) stream->write(tensor.encode());
    const Parsed session = Parsed(board.wait_for(DebuggerBoard::route("status"), R"("waiting":1)").body)["session"];
    BOOST_TEST(session["outcome"]["text"].text() == outcome);
    BOOST_TEST(session["outcome"]["watch_key"].text() == session["stop"]["watch_key"].text());
    board.post("continue", {{"runs", "1"}});
    expect_clean_end(*stream);
  }
  for (const Headers& faulty :
       {Headers(), Headers{{"runs", "0"}}, Headers{{"until", "max"}}, crossing("mode", "above", "1")}) {
    BOOST_TEST(board.post("continue", faulty).status == 400);
  }
}

BOOST_FIXTURE_TEST_CASE(a_program_that_dies_at_a_stop_takes_no_ack, DebuggerBoard) {
  auto doomed = begin_run();
  doomed->write(floats_event("a", {1}).encode());
  next_message();
  const auto living = open();
  living->write(run_start_event());
  next_message();
  doomed.reset();
  wait_for(route("status"), "the program went away while it was held at a:0");
  post("ack");
  expect_clean_end(*living, 1);
}

BOOST_FIXTURE_TEST_CASE(many_held_streams_starve_nothing, DebuggerBoard) {
  std::vector<Stream> streams(40);
  for (auto& stream : streams) (stream = open())->write(run_start_event());
  wait_for(route("status"), R"("waiting":40)");
  post("continue", {{"until", "nan"}});
  for (auto& stream : streams) expect_clean_end(*stream, 1);
}

BOOST_FIXTURE_TEST_CASE(shutdown_releases_a_held_program_and_closes_its_gates, DebuggerBoard) {
  set_gate("a", "break");
  set_gate("b", "break");
  const auto stream = begin_run();
  stream->write(floats_event("a", {1}).encode());
  stream->write(floats_event("b", {2}).encode());
  next_message();
  BOOST_TEST(process().stop() == 0);
  BOOST_TEST(contains(next_reply(*stream), wire::integer_field(1, 1) + wire::bytes_field(2, "a")));
  BOOST_TEST(end_of(*stream).replies == 1, "the op that was already past its gate is answered too");
}

BOOST_FIXTURE_TEST_CASE(a_faulty_stream_fails_alone_and_says_why, DebuggerBoard) {
  const auto chunk = [](std::int64_t index, std::int64_t count, std::int64_t size = 2) {
    return TensorEvent{.shape = {size}, .content = "1234", .chunk_count = count, .chunk_index = index}.encode();
  };
  const auto shaped = [](const Steps& shape) { return TensorEvent{.shape = shape, .content = "1234"}.encode(); };
  const std::vector<std::pair<Strings, std::string>> faults{
      {{chunk(0, 2)}, "1 of the 2 chunks of the tensor a:0:DebugIdentity; the rest are missing"},
      {{chunk(0, 2), chunk(0, 2)}, "chunk 0 of the tensor a:0:DebugIdentity came twice"},
      {{chunk(2, 2)}, "is not among its 2 chunks"},
      {{chunk(0, 2), chunk(1, 3)}, "disagrees with the others on their number"},
      {{chunk(0, 2), chunk(1, 2, 3)}, "disagree on its type or shape"},
      {{chunk(0, 1'000'000'000'000)}, "claims 1000000000000 chunks"},
      {{shaped({3})}, "of shape [3] needs 12 bytes, but came with 4"},
      {{shaped({-1})}, "impossible shape"},
      {{shaped({1'000'000'000, 1'000'000'000})}, "has too many bytes"},
      {{shaped(Steps(255, 1))}, "too many dimensions"},
      {{TensorEvent{.dtype = RUNBOARD_STRING, .shape = {2}, .strings = {"x"}}.encode()},
       "needs 2 strings, but came with 1"},
      {{TensorEvent{.device = "\""}.encode()}, "not a JSON object"},
      {{TensorEvent{.debug_op = "a:b"}.encode()}, "is not NODE:SLOT:DEBUG_OP"},
      {{wire::bytes_field(4, "no header")}, "lacks its header"},
      {{wire::bytes_field(4, "1,cpu,2|0|1|\xff")}, "the graph of cpu is garbled"},
      {{run_start_event(), run_start_event()}, "came twice in one stream"},
      {{"\x2a\x7f"}, "cut off or garbled"},
      {{std::string((256U << 20U) + 1, 'x')}, "a message has too many bytes; the limit is 268435456"}};
  post("continue", {{"until", "nan"}});
  const auto sound = open();
  sound->write(chunk(1, 2));
  for (const auto& [events, reason] : faults) {
    const auto stream = open();
    for (const auto& event : events) stream->write(event);
    const auto status = end_of(*stream).status;
    BOOST_TEST((status.code == rpc::Code::kInvalidArgument || status.code == rpc::Code::kResourceExhausted));
    BOOST_TEST(contains(status.message, reason));
    BOOST_TEST(ask("status")["errors"].items().back()["message"].text() == status.message);
  }
  sound->write(chunk(0, 2));
  expect_clean_end(*sound);
  BOOST_TEST(ask("tensors")["tensors"].items().size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
