// The viewer's routes.
#include "tests/plugins/graphs/graph_board.h"

namespace runboard::testing {
namespace view_test {

std::string view(const std::string& question, const std::string& query) {
  return "/data/plugin/graphs/view/" + question + '?' + query;
}

Strings field_of_each(const Parsed& list, const char* key) {
  Strings texts;
  for (const Parsed& item : list.items()) texts.push_back(item[key].text());
  return texts;
}

struct Uploads : GraphBoard {
  [[nodiscard]] Answer send(const std::string& bytes) const {
    return call({.method = "POST", .target = "/data/plugin/graphs/upload", .body = bytes});
  }
  // Returns the query for it.
  [[nodiscard]] std::string open(const std::string& bytes) const {
    return "upload=" + Parsed(send(bytes).body)["upload"].text();
  }
  [[nodiscard]] Parsed level(const std::string& query) const { return json(view("levels", query))["levels"].at(0); }
};

}  // namespace view_test

BOOST_FIXTURE_TEST_SUITE(view_test, Uploads)

BOOST_FIXTURE_TEST_CASE(colliding_traces_are_labelled_groups_and_only_asked_levels_are_sent, RealGraphs) {
  const auto levels = json(view("levels", "run=tf2_graphs/retraced&tag=foo&id=&id=stale/"))["levels"];
  BOOST_TEST_REQUIRE(levels.items().size() == 1U);
  BOOST_TEST(field_of_each(levels.at(0)["items"], "label") == (Strings{"graph_1()", "graph_2()"}), kEach);
}

BOOST_FIXTURE_TEST_CASE(what_real_frameworks_log_has_nothing_odd, RealGraphs) {
  for (const char* source : {"run=torch_graphs/encoder", "run=tf1_classic/train",
                             "run=keras_fit/sequential/train&tag=keras&conceptual=true"}) {
    BOOST_TEST(contains(get(view("summary", source)).body, R"("notes":[])"));
  }
}

BOOST_FIXTURE_TEST_CASE(a_node_has_its_details_and_its_cost, RealGraphs) {
  const auto node = json(view("item", "run=tf1_classic/train&stats=step001&id=layer/MatMul"));
  BOOST_TEST(node["op"].text() == "MatMul");
  BOOST_TEST(node["micros"].integer() == 19);  // By its device. The host's tracer lists 15 of those again.
  BOOST_TEST(node["ancestors"].at(0).text() == "layer/");
  BOOST_TEST(node["inputs"].at(0)["name"].text() == "x");
  BOOST_TEST(contains(node["inputs"].at(0)["shape"].text(), "?×"));
  BOOST_TEST(node["attributes"].at(0)["value"].text() == "float32");
  BOOST_TEST(!json(view("summary", "run=tf1_classic/train"))["has_time"].truth());
}

BOOST_FIXTURE_TEST_CASE(a_keras_layer_shows_its_settings_but_not_in_tensorboards_route, RealGraphs) {
  const std::string source = "run=keras_fit/sequential/train&tag=keras&conceptual=true";
  BOOST_TEST(contains(get(view("item", source + "&id=mlp/hidden")).body, R"({"name":"activation","value":"relu"})"));
  BOOST_TEST(!contains(ask(source).body, "activation"));
}

BOOST_AUTO_TEST_CASE(search_and_trace_light_what_is_on_screen) {
  const auto source = open(
      "node { name: 'in' op: 'Input' } node { name: 'a/x' op: 'Conv2D' input: 'in' } node { name: 'b/y' op: 'Relu' "
      "input: 'a/x:1' }");
  BOOST_TEST(contains(get(view("search", source + "&pattern=conv.d")).body,
                      R"({"count":1,"lit":["a/"],"matches":[{"id":"a/x")"));
  BOOST_TEST(get(view("trace", source + "&from=a/x&direction=outputs&id=b/")).body ==
             R"({"count":2,"lit":["b/y","a/","b/"]})");
  BOOST_TEST(contains(get(view("search", source + "&pattern=(")).body, "the pattern is faulty: missing )"));
  BOOST_TEST(get(view("item", source + "&id=none")).status == 404);
}

BOOST_AUTO_TEST_CASE(a_layer_is_found_as_it_is_drawn_and_before_its_constants) {
  const auto source = open(
      "node { name: 'Net/LayerNorm[norm1]/1' op: 'prim::Constant' } node { name: 'Net/Block[z-a]/x' op: 'Relu' }"
      "node { name: 'Net/LayerNorm[norm1]/y' op: 'aten::layer_norm' input: ['Net/LayerNorm[norm1]/1', "
      "'Net/Block[z-a]/x'] }");
  const auto found_by = [&](const std::string& text) {
    Strings ids;
    for (const Parsed& match : json(view("search", source + "&pattern=" + percent_encoded(text)))["matches"].items()) {
      ids.push_back(match["id"].text());
    }
    return ids;
  };
  BOOST_TEST(found_by("LayerNorm[norm1]") ==
                 (Strings{"Net/LayerNorm[norm1]/", "Net/LayerNorm[norm1]/y", "Net/LayerNorm[norm1]/1"}),
             kEach);
  BOOST_TEST(found_by("Block[z-a]").at(0) == "Net/Block[z-a]/");
}

BOOST_AUTO_TEST_CASE(a_call_opens_to_its_body_and_recursion_ends) {
  const auto source = open(R"(node { name: 'call' op: 'PartitionedCall' attr { key: 'f' value { func { name: 'f' } } } }
      library { function { signature { name: 'f' input_arg { name: 'x' } } ret { key: 'y' value: 'again:output:0' }
                           node_def { name: 'again' op: 'f' input: 'x' } } })");
  BOOST_TEST(level(source + "&id=")["items"].at(0)["kind"].text() == "call");
  const auto body = level(source + "&id=call");
  BOOST_TEST(field_of_each(body["items"], "label") == (Strings{"x", "again", "return y"}), kEach);
  BOOST_TEST(body["edges"].items().size() == 2U);
  BOOST_TEST(json(view("summary", source))["notes"].at(0).text() == "Recursive functions open only once: \"f\".");
}

BOOST_AUTO_TEST_CASE(a_trace_passes_through_a_body_whose_shapes_are_never_guessed) {
  const auto source = open(
      R"(node { name: 'x' op: '_Arg' } node { name: 'call' op: 'f' input: 'x' } node { name: 'y' op: 'Neg' input: 'call' }
      library { function { signature { name: 'f' input_arg { name: 'a' } } ret { key: 'r' value: 'bn:batch_mean:0' }
        node_def { name: 'bn' op: 'FusedBatchNorm' input: 'a'
                   attr { key: '_output_shapes' value { list { shape { dim { size: 8 } } shape {} } } } } } })");
  BOOST_TEST(
      contains(get(view("trace", source + "&from=call//bn&direction=inputs")).body, R"("count":3,"lit":["x","call"])"));
  BOOST_TEST(json(view("trace", source + "&from=y&direction=inputs"))["count"].integer() == 6);
  BOOST_TEST(json(view("item", source + "&id=call//bn"))["outputs"].at(0)["shape"].text() == "");
}

BOOST_AUTO_TEST_CASE(the_variables_of_a_traced_function_are_tucked_away) {
  std::string text = "node { name: 'x' op: '_Arg' } node { name: 'model/call' op: 'Call' input: 'x' ";
  std::string variables;
  for (int number = 0; number < 200; ++number) {
    text += "input: 'w" + std::to_string(number) + "' ";
    variables +=
        "node { name: 'w" + std::to_string(number) + "' op: '_Arg' attr { key: 'T' value { type: DT_RESOURCE } } }";
  }
  BOOST_TEST(field_of_each(level(open(text + '}' + variables) + "&id=")["items"], "label") ==
                 (Strings{"x", "model", "constants"}),
             kEach);
}

BOOST_AUTO_TEST_CASE(odd_graphs_draw_with_a_note) {
  std::string deep;
  for (int depth = 0; depth < 100'000; ++depth) deep += "d/";
  const auto source =
      open("node { name: 'a' op: 'Unheard' input: 'gone:0' } node { name: 'a' op: 'X' } node { name: '" + deep +
           "x' op: 'X' }");
  BOOST_TEST(field_of_each(level(source + "&id=")["items"], "label") == (Strings{"a", "a", "d", "gone"}), kEach);
  for (const char* note : {"does not have: \\\"gone", "used twice", "over 64 deep"})
    BOOST_TEST(contains(get(view("summary", source)).body, note));
}

BOOST_AUTO_TEST_CASE(only_a_file_that_opens_takes_the_place_of_another) {
  const auto numbered = [&](int number) { return open("node { name: 'n" + std::to_string(number) + "' op: 'X' }"); };
  const auto first = view("levels", numbered(0) + "&id=");
  for (int number = 1; number <= 4; ++number) BOOST_TEST(send("no graph " + std::to_string(number)).status == 400);
  BOOST_TEST(get(first).status == 200);
  for (int number = 1; number <= 4; ++number) numbered(number);
  BOOST_TEST(get(first).status == 404);
}

BOOST_AUTO_TEST_CASE(a_file_may_be_binary_or_text_bare_or_wrapped) {
  const std::string text = "node { name: 'a' op: 'X' }";
  const auto binary = from_text<proto::Graph>(text).SerializeAsString();
  for (const auto& file :
       {binary, wire::bytes_field(2, binary), wire::bytes_field(2, wire::bytes_field(2, binary)),
        "\xEF\xBB\xBF" + text + "\r\nnew_field { x: 1 }\r\n", "meta_graphs { graph_def { " + text + " } }"}) {
    BOOST_TEST(field_of_each(level(open(file) + "&id=")["items"], "label") == Strings{"a"}, kEach);
  }
  BOOST_TEST(contains(send("node {\n name: 3 }").body, "line 2"));
  BOOST_TEST(contains(send("\x89PNG\x01").body, "holds no graph"));
  std::string nested;
  for (int depth = 0; depth < 100'000; ++depth) nested += "unknown { ";
  BOOST_TEST(send(nested).status == 400);
}

BOOST_AUTO_TEST_CASE(a_graph_that_is_logged_again_replaces_the_one_in_memory) {
  for (const std::string name : {"old", "new"}) {
    append("run", wire::record(wire::bytes_field(
                      4, from_text<proto::Graph>("node { name: '" + name + "' }").SerializeAsString())));
    BOOST_TEST(wait_for(view("levels", "run=run&id="), name).status == 200);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
