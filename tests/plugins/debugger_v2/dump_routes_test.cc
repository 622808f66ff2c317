// What the routes of Debugger V2 answer.

#include "tests/plugins/debugger_v2/dump_board.h"

namespace runboard::testing::dumps {

BOOST_AUTO_TEST_SUITE(dump_routes_test)

BOOST_FIXTURE_TEST_CASE(alerts_list_traces_before_executions, RealDump) {
  const auto alerts = ask("alerts")["alerts"].items();
  BOOST_TEST_REQUIRE(alerts.size() == 10U);
  BOOST_TEST(alerts.front()["op_type"].text() == "Log");
  BOOST_TEST(alerts.front()["num_neg_inf"].number() == 1);
  BOOST_TEST(alerts.front()["graph_execution_trace_index"].integer() == 5);
  BOOST_TEST(alerts.back()["execution_index"].integer() == 4);
}

BOOST_FIXTURE_TEST_CASE(a_trace_leads_to_its_op_its_stack_and_its_source, RealDump) {
  const auto trace = ask("graph_execution/data?begin=5&end=6")["graph_executions"].at(0);
  const auto graph_id = trace["graph_id"].text();
  BOOST_TEST(trace["graph_ids"].items().size() == 3U);
  BOOST_TEST(ask("graphs/graph_info?graph_id=" + graph_id)["name"].text() == "inner");

  const auto log = ask("graphs/op_info?op_name=log&graph_id=" + graph_id);
  BOOST_TEST(log["inputs"].at(0)["data"]["op_type"].text() == "Placeholder");
  BOOST_TEST(log["consumers"].at(0).at(0)["op_name"].text() == "Identity");

  const auto place = ask("stack_frames/stack_frames?stack_frame_ids=" + log["stack_frame_ids"].at(0).text());
  BOOST_TEST(place["stack_frames"].at(0).at(1).text() == ask("source_files/list").at(0).at(1).text());
  BOOST_TEST(contains(ask("source_files/file?index=0")["lines"].at(16).text(), "tf.math.log"));
}

BOOST_FIXTURE_TEST_CASE(pages_end_where_they_are_told_to, RealDump) {
  BOOST_TEST(ask("execution/data")["executions"].items().size() == 8U);
  BOOST_TEST(ask("execution/data?end=0")["executions"].items().empty());
  const auto page = ask("execution/digests?begin=6");
  BOOST_TEST(page["num_digests"].integer() == 8);
  BOOST_TEST(page["execution_digests"].at(0)["op_type"].text() == "Unique");
}

BOOST_FIXTURE_TEST_CASE(bad_questions_get_400_and_a_reason, RealDump) {
  for (const char* query :
       {"alerts?begin=-1", "alerts?begin=x", "alerts?alert_type=Other", "execution/data?begin=2&end=1",
        "graph_execution/digests?end=16", "graphs/graph_info?graph_id=no", "graphs/op_info?graph_id=no&op_name=log",
        "source_files/file", "source_files/file?index=9999", "stack_frames/stack_frames?stack_frame_ids=no",
        "step?timeline=graph&index=15", "step?timeline=other&index=0", "rows?timeline=graph&count=1001"}) {
    const auto answer = get(route(query));
    BOOST_TEST(answer.status == 400, query);
    BOOST_TEST(!Parsed(answer.body)["error"].text().empty());
  }
  BOOST_TEST(contains(get(route("alerts", "other")).body, "there is no dump"));
}

BOOST_FIXTURE_TEST_CASE(inputs_are_read_as_they_were_at_that_trace, RealDump) {
  const auto inputs_at = [&](const char* index) {
    return ask(std::string("step?timeline=graph&index=") + index)["inputs"]["listed"];
  };
  BOOST_TEST(inputs_at("3").at(0)["health"]["finite"].truth());
  BOOST_TEST(inputs_at("8").at(0)["index"].integer() == 6);
  BOOST_TEST(inputs_at("8").at(0)["health"]["negativeInfinity"].number() == 1);
  BOOST_TEST(inputs_at("8").at(1)["health"]["finite"].truth());
}

BOOST_FIXTURE_TEST_CASE(a_function_call_leads_to_its_arguments_and_to_the_alert_inside, RealDump) {
  const auto call = ask("step?timeline=eager&index=2");
  BOOST_TEST(call["inputs"]["listed"].at(0)["index"].integer() == 1);
  BOOST_TEST(call["inputs"]["listed"].at(0)["health"]["zero"].number() == 1);
  BOOST_TEST(call["inside"]["begin"].integer() == 5);
  BOOST_TEST(call["inside"]["end"].integer() == 10);
  BOOST_TEST(call["inside"]["first_alert"].integer() == 5);
}

BOOST_FIXTURE_TEST_CASE(rows_and_moves_follow_the_filters, RealDump) {
  const auto rows = ask("rows?timeline=graph&filter=LOG&alerts=1");
  BOOST_TEST(rows["total"].integer() == 2);
  BOOST_TEST(rows["rows"].at(1)["index"].integer() == 10);

  const auto seek = [&](const std::string& query) {
    return get(route("seek?timeline=graph&filter=log&" + query)).body;
  };
  BOOST_TEST(seek("index=5&by=1") == R"({"position":2,"index":10})");
  BOOST_TEST(seek("index=3&by=1") == R"({"position":1,"index":5})");
  BOOST_TEST(seek("index=3&by=-1") == R"({"position":0,"index":0})");
  BOOST_TEST(seek("index=3&by=99") == R"({"position":2,"index":10})");
  BOOST_TEST(seek("index=10&by=1") == "null");
}

BOOST_FIXTURE_TEST_CASE(a_placeholder_traced_after_its_consumer_is_taken_from_the_same_call, DumpBoard) {
  add("graphs", op("Placeholder", "x") + op("Exp", "y", {"x:0"}));
  add(kTraces, trace("y") + trace("x") + trace("y", with_nans(1)) + trace("x", with_nans(1)));
  publish();
  await_size("graph", 4);
  BOOST_TEST(ask("step?timeline=graph&index=2")["inputs"]["listed"].at(0)["index"].integer() == 3);
}

BOOST_FIXTURE_TEST_CASE(the_first_alert_is_the_earliest_of_either_timeline, DumpBoard) {
  add(kTraces, trace("late", doubles({0, 1}), kCurtHealth));
  add("execution", execution({.tensors = {with_nans(1)}, .wall_time = 1}));
  publish();
  await_size("eager", 1);
  BOOST_TEST(ask("overview")["graph"]["alerts"].integer() == 1);
  BOOST_TEST(ask("overview")["first_alert"]["timeline"].text() == "eager");
}

BOOST_FIXTURE_TEST_CASE(whole_tensors_are_counted_and_raise_alerts, DumpBoard) {
  const auto repeated_nan =
      shaped(RUNBOARD_FLOAT32, 5) + bytes_field(5, wire::raw(std::numeric_limits<float>::quiet_NaN()));
  const auto half_infinity = shaped(RUNBOARD_FLOAT16, 1) + integer_field(13, 0x7C00);
  add("execution", execution({.outputs = {1, 2, 3},
                              .tensors = {doubles({-1, 0, 4, kNan, -kInfinity}), repeated_nan, half_infinity},
                              .mode = kFullTensor}));
  publish();
  await_size("eager", 1);
  const auto outputs = ask("step?timeline=eager&index=0")["outputs"]["listed"];
  BOOST_TEST(outputs.at(0)["health"]["mean"].number() == 1);
  BOOST_TEST(outputs.at(0)["health"]["negativeInfinity"].number() == 1);
  BOOST_TEST(outputs.at(1)["health"]["nan"].number() == 5);
  BOOST_TEST(outputs.at(2)["health"]["positiveInfinity"].number() == 1);
  BOOST_TEST(ask("alerts")["num_alerts"].integer() == 3);
  BOOST_TEST(contains(get(route("execution/data")).body, R"("debug_tensor_values":null)"));
}

BOOST_FIXTURE_TEST_CASE(values_are_not_pinned_on_outputs_that_they_may_not_belong_to, DumpBoard) {
  add("execution", execution({.outputs = {1, 2}, .tensors = {with_nans(1)}}) +
                       execution({.inputs = {1}, .outputs = {3}, .tensors = {}, .mode = kNoTensor}));
  publish();
  await_size("eager", 2);
  const auto input = ask("step?timeline=eager&index=1")["inputs"]["listed"].at(0);
  BOOST_TEST(input["index"].integer() == 0);
  BOOST_TEST(!input.has("health"));
}

BOOST_FIXTURE_TEST_CASE(only_tensorboards_route_stops_at_a_thousand_alerts, DumpBoard) {
  std::string traces;
  for (int count = 0; count < 20'000; ++count) traces += trace("x", with_nans(1));
  add(kTraces, traces);
  publish();
  await_size("graph", 20'000);
  BOOST_TEST(ask("alerts")["num_alerts"].integer() == 1000);
  BOOST_TEST(ask("overview")["graph"]["alerts"].integer() == 20'000);
  BOOST_TEST(ask("graph_execution/digests?begin=19000")["graph_execution_digests"].items().size() == 1000U);
}

BOOST_FIXTURE_TEST_CASE(graphs_that_enclose_each_other_are_listed_once, DumpBoard) {
  add("graphs", graph("g", "h") + graph("h", "g"));
  add(kTraces, trace("x"));
  publish();
  await("graph_execution/data", R"("graph_ids":["h","g"])");
  BOOST_TEST(ask("step?timeline=graph&index=0")["graphs"].items().size() == 2U);
}

BOOST_FIXTURE_TEST_CASE(the_description_of_an_op_is_bounded, DumpBoard) {
  add("graphs", op("Const", "a") + op("AddN", std::string(1000, 'b'), Strings(1000, "a:0")) + op("Const", "c") +
                    op("AddN", std::string(100'000, 'd'), Strings(1000, "c:0")));
  publish();
  await("runs", "start_time");
  const auto answer = get(route("graphs/op_info?graph_id=g&op_name=" + std::string(1000, 'b')));
  BOOST_TEST(answer.status == 200);
  BOOST_TEST(answer.body.size() < 20'000'000U);
  BOOST_TEST(get(route("graphs/op_info?graph_id=g&op_name=c")).status == 400);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing::dumps
