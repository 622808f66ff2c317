#include <algorithm>

#include "tests/plugins/graphs/graph_board.h"

namespace runboard::testing {

BOOST_FIXTURE_TEST_SUITE(graph_routes_test, GraphBoard)

// "node < input input", sorted.
Strings edges_of(const proto::Graph& graph) {
  Strings edges;
  for (const auto& node : graph.node()) {
    edges.push_back(node.name() + " <");
    for (const auto& input : node.input()) edges.back() += ' ' + input;
  }
  std::ranges::sort(edges);
  return edges;
}

BOOST_FIXTURE_TEST_CASE(info_tells_what_each_run_has, RealGraphs) {
  const auto info = json("/data/plugin/graphs/info");
  BOOST_TEST(info["tf1_classic/train"]["run_graph"].truth());
  BOOST_TEST(info["tf1_classic/train"]["tags"]["step001"]["profile"].truth());
  BOOST_TEST(info["keras_fit/sequential/train"]["tags"]["keras"]["conceptual_graph"].truth());
  BOOST_TEST(info["tf2_graphs/retraced"]["tags"]["foo"]["op_graph"].truth());
  BOOST_TEST(!info.has("torch_double/run"));
}

BOOST_FIXTURE_TEST_CASE(tensorflow_1_gives_a_graph_and_step_stats, RealGraphs) {
  BOOST_TEST(contains(ask("run=tf1_classic/train").body, "type: DT_FLOAT"));
  BOOST_TEST(graph("run=tf1_meta_graph/train").node(0).op() == "Placeholder");
  const auto stats =
      from_text<proto::RunMetadata>(get("/data/plugin/graphs/run_metadata?run=tf1_classic/train&tag=step001").body);
  BOOST_TEST(stats.step_stats().dev_stats(0).node_stats(1).node_name() == "layer/MatMul:MatMul");
  BOOST_TEST(stats.step_stats().dev_stats(0).node_stats(1).all_end_rel_micros() == 15);
}

BOOST_FIXTURE_TEST_CASE(a_function_traced_twice_gives_two_groups, RealGraphs) {
  BOOST_TEST(edges_of(graph("run=tf2_graphs/retraced&tag=foo")) ==
                 (Strings{"graph_1/Const <", "graph_1/Identity < graph_1/Const",
                          "graph_1/identity_RetVal < graph_1/Identity", "graph_2/Const <",
                          "graph_2/Identity < graph_2/Const", "graph_2/identity_RetVal < graph_2/Identity"}),
             kEach);
}

BOOST_FIXTURE_TEST_CASE(keras_3_gives_a_node_for_each_layer, RealGraphs) {
  BOOST_TEST(
      edges_of(graph("run=keras_fit/sequential/train&tag=keras&conceptual=true")) ==
          (Strings{"mlp/drop < mlp/hidden", "mlp/hidden < mlp/input_layer", "mlp/input_layer <", "mlp/out < mlp/drop"}),
      kEach);
  BOOST_TEST(contains(edges_of(graph("run=keras_constant/train&tag=keras&conceptual=true")).at(3),
                      "scaled/multiply < scaled/first"));
}

BOOST_AUTO_TEST_CASE(merging_renames_control_inputs_colocations_and_every_kind_of_call) {
  const std::string trace = R"(function_graphs { pre_optimization_graph {
      node { name: 'a' op: 'f' }
      node { name: 'b' op: 'Case' input: ['a:1', '^a'] attr { key: '_class' value { list { s: 'loc:@a' } } }
             attr { key: 'branches' value { list { func { name: 'f' attr { key: 'g' value { func { name: 'f' } } } } func { name: 'Relu' } } } } }
      library { function { signature { name: 'f' } node_def { name: 'inner' op: 'f' input: 'x' } } } } })";
  const auto merged =
      graph(log("twice", "graph_run_metadata_graph", from_text<proto::RunMetadata>(trace + trace).SerializeAsString()));
  BOOST_TEST(edges_of(merged).back() == "graph_2/b < graph_2/a:1 ^graph_2/a");
  BOOST_TEST(merged.node(2).op() == "graph_2_f");
  BOOST_TEST(merged.node(3).attr(0).value().list().s(0) == "loc:@graph_2/a");
  const auto& branches = merged.node(3).attr(1).value().list();
  BOOST_TEST(branches.func(0).name() == "graph_2_f");
  BOOST_TEST(branches.func(0).attr(0).value().func().name() == "graph_2_f");
  BOOST_TEST(branches.func(1).name() == "Relu");
  const auto& function = merged.library().function(1);
  BOOST_TEST(function.signature().name() == "graph_2_f");
  BOOST_TEST(function.node_def(0).op() == "graph_2_f");
  BOOST_TEST(function.node_def(0).input(0) == "x");
}

BOOST_AUTO_TEST_CASE(keras_2_shared_layers_keyword_tensors_and_nested_models_are_connected) {
  const auto query = log_keras("keras2", R"({"class_name": "Functional", "config": {"name": "m", "layers": [
      {"class_name": "InputLayer", "name": "a", "config": {}, "inbound_nodes": []},
      {"class_name": "InputLayer", "name": "b", "config": {"limit": Infinity}, "inbound_nodes": []},
      {"class_name": "Dense", "name": "shared", "config": {}, "inbound_nodes": [[["a", 0, 0, {}]], [["b", 0, 0, {}]]]},
      {"class_name": "Functional", "name": "pair", "inbound_nodes": [[["shared", 0, 0, {}], ["b", 0, 0, {}]]], "config": {
        "layers": [{"class_name": "InputLayer", "name": "x", "config": {}}, {"class_name": "InputLayer", "name": "y", "config": {}}],
        "input_layers": [["x", 0, 0], ["y", 0, 0]], "output_layers": [["y", 0, 0], ["x", 0, 0]]}},
      {"class_name": "TFOpLambda", "name": "add", "config": {}, "inbound_nodes": [["pair", 1, 1, {"y": ["a", 0, 0], "axes": ["z", 1, 2]}]]}],
      "input_layers": [["a", 0, 0], ["b", 0, 0]], "output_layers": [["add", 0, 0]]}})");
  BOOST_TEST(edges_of(graph(query)) == (Strings{"m/a <", "m/add < m/pair/x m/a", "m/b <", "m/pair/x < m/shared",
                                                "m/pair/y < m/b", "m/shared < m/a m/b"}),
             kEach);
}

BOOST_AUTO_TEST_CASE(a_keras_name_that_every_layer_would_repeat_is_limited) {
  const auto query = log_keras("long", R"({"class_name": "Sequential", "config": {"name": ")" + std::string(1020, 'm') +
                                           R"(", "layers": [{"class_name": "Dense"}]}})");
  BOOST_TEST(contains(ask(query).body, "limit of 1024 bytes"));
}

BOOST_AUTO_TEST_CASE(the_last_graph_counts_even_after_a_start_and_large_attributes_are_set_aside) {
  const auto graph_event = [](const std::string& text) {
    return wire::record(wire::bytes_field(4, from_text<proto::Graph>(text).SerializeAsString()));
  };
  append("run", graph_event("node { name: 'old' }") +
                    graph_event("node { name: 'new' attr { key: 'big' value { s: '0123456789' } } attr { key: 'small' "
                                "value { i: 1 } } }") +
                    session_start(0) + losses(0, 1));
  wait_for_steps("run", {0});
  BOOST_TEST(
      graph("run=run&limit_attr_size=5&large_attrs_key=gone")
          .node(0)
          .ShortDebugString()
          .ends_with(
              R"(name: "new" attr { key: "small" value { i: 1 } } attr { key: "gone" value { list { s: "big" } } })"));
  BOOST_TEST(ask("run=run&limit_attr_size=5").status == 400);
  BOOST_TEST(ask("run=run&tag=none").status == 404);
}

BOOST_AUTO_TEST_CASE(a_graph_that_cannot_be_read_gives_400_with_the_reason) {
  const auto deep_call = std::string(100'000, '[') + std::string(100'000, ']');
  for (const auto& [query, reason] : std::map<std::string, std::string>{
           {log("noise", "graph_run_metadata_graph", "\xff\xff"), "logged as a RunMetadata are not one"},
           {log_keras("cut", R"({"config": )"), "is not JSON, at offset 11"},
           {log_keras("number", "42"), "names no layer or model"},
           {log_keras("deep", R"({"class_name": "M", "config": {"layers": [{"class_name": "L"}], "output_layers": )" +
                                  deep_call + "}}"),
            "nested over 100 deep"},
       }) {
    BOOST_TEST(ask(query).status == 400);
    BOOST_TEST(contains(ask(query).body, reason));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
