// Recorded traffic of real programs, sent again over gRPC. A record is a letter, a 32-bit length and a message:
// T tracebacks, S source files, O a stream opens, E an event, R TensorBoard's reply, C the stream half-closes.
#include <ranges>
#include <set>
#include <tuple>

#include "runboard/fields.h"
#include "tests/plugins/debugger/debugger_board.h"

namespace runboard::testing {

BOOST_AUTO_TEST_SUITE(replay_test)

constexpr const char* kDevice = "/job:localhost/replica:0/task:0/device:CPU:0";
const Strings versions{"tf1.14", "tf2.19"};

struct Recorded {
  char kind;
  std::string message;
};

std::vector<Recorded> recording(const std::string& name) {
  const auto path = source_path("tests/fixtures/debugger/" + name);
  const auto bytes = name.ends_with(".gz") ? run_command({"gzip", "-dc", path}).output : read_file(path);
  std::vector<Recorded> records;
  for (std::size_t at = 0; at < bytes.size(); at += 5 + records.back().message.size()) {
    records.push_back({bytes[at], bytes.substr(at + 5, load_unaligned<std::uint32_t>(&bytes[at + 1]))});
  }
  BOOST_TEST_REQUIRE(!records.empty());
  return records;
}

using Change = std::tuple<std::string, std::int64_t, std::int64_t>;  // Node, slot, state.

std::set<Change> changes_in(std::string_view reply) {
  std::set<Change> changes;
  wire::for_each_in(reply, 1, [&](std::string_view change) {
    changes.emplace(wire::field_in(change, 2).bytes, wire::field_in(change, 3).integer(),
                    wire::field_in(change, 1).integer());
  });
  return changes;
}

// Whether it is a run's start or a tensor's last chunk.
bool makes_a_message(std::string_view event) {
  if (!wire::field_in(event, 6).bytes.empty()) return true;
  std::string_view content = event;
  for (const unsigned field : {5U, 1U, 9U, 1U, 2U}) content = wire::field_in(content, field).bytes;
  if (content.empty()) return false;
  const Parsed metadata(content);
  return (metadata.has("chunkIndex") ? metadata["chunkIndex"].integer() : 0) + 1 == metadata["numChunks"].integer();
}

struct Replayed : DebuggerBoard {
  explicit Replayed(const std::string& name, const std::string& mode = kInteractive) : DebuggerBoard(mode) {
    const auto records = recording(name);
    for (auto record = records.begin(); record != records.end(); ++record) {
      play(*record);
      if (mode == kInteractive && record->kind == 'E' && makes_a_message(record->message)) answer_as(record[1]);
    }
  }

  void play(const Recorded& record) {
    if (record.kind == 'O') stream = open();
    if (record.kind == 'E') stream->write(record.message);
    if (record.kind == 'C') expect_clean_end(*stream);
    // Ours also repeat the gates that were open already.
    if (record.kind == 'R')
      BOOST_TEST(std::ranges::includes(changes_in(next_reply(*stream)), changes_in(record.message)));
    if (record.kind != 'T' && record.kind != 'S') return;
    const auto call = open(record.kind == 'T' ? "/tensorflow.EventListener/SendTracebacks"
                                              : "/tensorflow.EventListener/SendSourceFiles");
    call->write(record.message);
    expect_clean_end(*call, 1);
  }

  void answer_as(const Recorded& next) {
    next_message();
    for (const auto& [node, slot, state] : changes_in(next.kind == 'R' ? next.message : "")) {
      set_gate(node, Strings{"", "disable", "watch", "break"}.at(state), std::to_string(slot));
    }
    post("ack");
  }

  Stream stream;
};

BOOST_AUTO_TEST_CASE(stepping_leaves_history_graphs_and_sources) {
  for (const auto& version : versions) {
    const Replayed board(version + "/stepping.rpc");
    BOOST_TEST(board.data("model/log", {{"time_indices", ":"}, {"slicing", "[0]"}}) ==
               as_data(R"([0.0,"-Infinity","NaN"])"));
    BOOST_TEST(board.data("loop/grow", {{"time_indices", "::-1"}, {"slicing", "[0]"}}) ==
               as_data("[16.0,-8.0,4.0,-2.0]"));
    const auto variable = board.ask("comm", {{"pos", "2"}})["data"];
    BOOST_TEST(variable["maybe_base_expanded_node_name"].text() == "model/w/(w)");
    BOOST_TEST(variable["dtype"].text() == "Uninitialized");

    Headers graph{{"run_key", R"(["x:0", "loss:0", "update"])"}, {"device_name", kDevice}};
    const auto text = board.get(DebuggerBoard::route("debugger_graph", graph)).body;
    BOOST_TEST(contains(text, "name: \"model/log\"\n  op: \"Log\"\n  input: \"model/scaled\"\n"));
    BOOST_TEST(!contains(text, "__dbg_"));
    BOOST_TEST(!contains(text, "__copy_"));
    BOOST_TEST(board.ask("view/summary", graph)["notes"].items().empty());
    graph.emplace_back("mode", "retrieve_all");
    BOOST_TEST(contains(board.get(DebuggerBoard::route("gated_grpc", graph)).body,
                        R"(["model/log","Log",0,"DebugIdentity"])"));
    BOOST_TEST(board.ask("status")["session"]["runs"].items().back()["devices"].items().size() == 2U);

    const auto frame =
        board.ask("source_code", {{"mode", "op_traceback"}, {"op_name", "model/log"}})["op_traceback"]["model/log"].at(
            0);
    const auto file = board.ask("source_code", {{"mode", "content"}, {"file_path", frame.at(0).text()}});
    const auto line = frame.at(1).integer();
    BOOST_TEST(contains(file["content"][frame.at(0).text()].at(line - 1).text(), "tf.log(scaled"));
    BOOST_TEST(file["lineno_to_op_name_and_stack_pos"][std::to_string(line)].at(0).at(0).text() == "model/log");
  }
}

BOOST_FIXTURE_TEST_CASE(a_continue_can_break_at_every_tensor_of_a_graph_that_is_still_to_come, DebuggerBoard) {
  post("continue", {{"until", "nan"}, {"everywhere", "1"}});
  const auto records = recording("tf2.19/stepping.rpc");
  const auto stream = open();
  std::string reply;
  for (const auto& record : records | std::views::filter([](const Recorded& each) { return each.kind == 'E'; })) {
    stream->write(record.message);
    reply = next_reply(*stream);
    if (makes_a_message(record.message)) break;
  }
  BOOST_TEST(changes_in(reply).contains({"model/w", 0, 3}));
  const auto session = ask("status")["session"];
  BOOST_TEST(session["gates"].items().size() == changes_in(reply).size());
  BOOST_TEST(
      !ask("status", {{"gates_seen", std::to_string(session["gate_version"].integer())}})["session"].has("gates"));
}

BOOST_AUTO_TEST_CASE(every_type_reads_back) {
  for (const auto& version : versions) {
    const Replayed board(version + "/dtypes.rpc");
    for (const auto& [node, list] : Headers{{"t/int64", "[[-9223372036854775808,9007199254740993]]"},
                                            {"t/uint16", "[[65535,1]]"},
                                            {"t/bool", "[[[true,false,true],[false,false,true]]]"},
                                            {"t/bfloat16", "[[1.0,-2.5,0.0,256.0,0.125]]"},
                                            {"t/pair", R"([["=01ok","=2E"]])"},
                                            {"t/empty", "[[]]"},
                                            {"t/handle", "[null]"},
                                            {"t/unset", "[null]"}}) {
      BOOST_TEST(board.data(node) == as_data(list));
    }
    BOOST_TEST(board.data("t/complex64", {{"slicing", "[2]"}}) == as_data("[[2.0,-4.0]]"));
    BOOST_TEST(board.data("t/float16", {{"slicing", "[1]"}}) == as_data("[-65504.0]"));
    BOOST_TEST(board.data("t/text", {{"slicing", "[1,1]"}}) == as_data(R"([[["caf=C3=A9"]]])"));
    BOOST_TEST(board.data("t/uint8", {{"mapping", "health-pill"}}) ==
               as_data("[[1.0,4.0,0.0,0.0,0.0,1.0,3.0,0.0,0.0,255.0,97.5,10858.25,-1.0,2.0,2.0,2.0]]"));
  }
}

BOOST_AUTO_TEST_CASE(chunks_are_joined_and_a_watch_keeps_ten_megabytes) {
  for (const auto& version : versions) {
    const Replayed board(version + "/large.rpc.gz");
    BOOST_TEST(board.data("big", {{"time_indices", ":"}, {"slicing", "[1023:1025, 0]"}}) ==
               as_data("[null,[254.0,256.0],[-127.0,-128.0]]"));
    BOOST_TEST(contains(board.data("book", {{"slicing", "[4]"}}), "eee (length-1000004 truncated at 40 bytes)"));
    const Headers graph{{"run_key", R"(["gain:0", "peak:0", ""])"}, {"device_name", kDevice}, {"id", "table"}};
    BOOST_TEST(board.ask("view/item", graph)["op"].text() == "Const");
  }
}

BOOST_AUTO_TEST_CASE(pills_and_alerts_are_recorded) {
  for (const auto& version : versions) {
    const Replayed board(version + "/pills.rpc", kPills);
    const Parsed pills(
        board
            .post("health_pills",
                  {{"node_names", R"(["rows", "model/w/read"])"}, {"run", "__debugger_data__"}, {"step", "4"}})
            .body);
    BOOST_TEST(pills.keys() == Strings{"rows"}, kEach);
    BOOST_TEST(pills["rows"].items().size() == 2U);
    BOOST_TEST(pills["rows"].at(0)["dtype"].text() == "tf.float64");

    const auto report = board.ask("pill_alerts");
    BOOST_TEST(report["is_full"].truth());
    BOOST_TEST(report["alerts"].items().size() == 100U);
    const auto first = report["alerts"].at(0);
    BOOST_TEST(first["tensor_name"].text() == "model/log:0");
    BOOST_TEST(first["first_step"].integer() == 3);
    BOOST_TEST(first["nan_event_count"].integer() == 2);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
