#include "runboard/graph/hierarchy.h"

#include <random>

#include "tests/support/checks.h"

namespace runboard::testing {
namespace hierarchy_test {

using graph::Index;

struct Sketch {
  Index add(const std::string& name, const std::string& op, const std::vector<Index>& inputs = {},
            bool is_control = false) {
    graph::Node node{.name = name, .op = op, .is_constant = op == "Const"};
    for (const Index input : inputs) node.inputs.push_back({.node = input, .is_control = is_control});
    model.nodes.push_back(node);
    return static_cast<Index>(model.nodes.size() - 1);
  }

  Index block(const std::string& scope, Index input) {
    return add(scope + "/act", "Relu", {add(scope + "/mul", "MatMul", {input})});
  }

  // The labels in a level, sorted. Those that are aside are in brackets.
  [[nodiscard]] Strings level(const std::string& id) const {
    const graph::Hierarchy hierarchy(model);
    const auto& tree = hierarchy.tree();
    Strings labels;
    for (const Index child : tree[tree.find(id)].children) {
      const auto& item = tree[child];
      const auto label = item.kind == graph::Kind::kStack
                             ? item.label + " of " + std::to_string(hierarchy.totals(child).ops)
                             : item.label;
      labels.push_back(item.is_aside ? '[' + label + ']' : label);
    }
    std::ranges::sort(labels);
    return labels;
  }

  graph::Model model;
};

}  // namespace hierarchy_test

BOOST_FIXTURE_TEST_SUITE(hierarchy_test, Sketch)

BOOST_AUTO_TEST_CASE(a_chain_of_identical_blocks_is_stacked_and_the_first_view_reaches_it) {
  Index flow = add("x", "Input");
  for (int number = 0; number < 12; ++number) flow = block("model/layer_" + std::to_string(number), flow);
  add("model/layer_12/other", "Tanh", {flow});
  BOOST_TEST(level("model/") == (Strings{"layer of 24", "layer_12"}), kEach);
  const graph::Hierarchy hierarchy(model);
  Strings opened;
  for (const Index index : hierarchy.first_open()) opened.push_back(hierarchy.tree()[index].id);
  BOOST_TEST(opened == (Strings{"model/", "model/layer_0/*", "model/layer_0/"}), kEach);
  BOOST_TEST(level("model/layer_0/*") == (Strings{"layer_0", "layer_1 … layer_11"}), kEach);
}

BOOST_AUTO_TEST_CASE(parallel_blocks_are_stacked_but_not_those_with_something_between) {
  const Index first = block("norm_1", add("x", "Input"));
  const Index joined = add("join", "Concat", {block("head_1", first), block("head_2", first), block("head_3", first)});
  block("norm_2", joined);
  BOOST_TEST(level("") == (Strings{"head of 6", "join", "norm_1", "norm_2", "x"}), kEach);
}

BOOST_AUTO_TEST_CASE(constants_and_bookkeeping_go_aside) {
  const Index x = add("x", "Input");
  const Index sum = add("sum", "Add", {x, add("one", "Const")});
  add("init", "NoOp", {x, sum, add("y", "Neg", {sum})}, true);
  BOOST_TEST(level("") == (Strings{"[constants]", "[init]", "sum", "x", "y"}), kEach);
  const graph::Hierarchy hierarchy(model);
  BOOST_TEST(hierarchy.tree()[hierarchy.tree().item_of(sum)].constants == 1U);
}

BOOST_AUTO_TEST_CASE(a_model_with_many_inputs_stays_in_the_flow_and_its_gradients_do_not) {
  model.bookkeeping = {"gradients"};
  std::vector<Index> features;
  for (int number = 0; number < 30; ++number) features.push_back(add("in/x" + std::to_string(number), "Input"));
  const Index flow = block("net", add("concat", "Concat", features));
  for (int number = 0; number < 50; ++number) add("gradients_1/g" + std::to_string(number), "Mul", {flow});
  BOOST_TEST(level("") == (Strings{"[gradients_1]", "concat", "in", "net"}), kEach);
}

BOOST_AUTO_TEST_CASE(blocks_with_a_residual_branch_between_them_are_not_stacked) {
  Index flow = block("norm_0", add("x", "Input"));
  for (const std::string number : {"1", "2"}) {
    const Index branch = add("ffn" + number, "Dense", {flow});
    flow = add("norm_" + number + "/act", "Relu", {add("norm_" + number + "/mul", "MatMul", {flow, branch})});
  }
  BOOST_TEST(level("") == (Strings{"ffn1", "ffn2", "norm_0", "norm_1", "norm_2", "x"}), kEach);
}

BOOST_AUTO_TEST_CASE(an_op_joins_the_scope_of_its_name_unless_that_holds_only_constants) {
  add("mul", "Mul", {add("noise", "Add", {add("noise/draw", "Random")}), add("mul/y", "Const")});
  BOOST_TEST(level("") == (Strings{"[constants]", "mul", "noise"}), kEach);
  BOOST_TEST(level("noise/") == (Strings{"draw", "noise"}), kEach);
}

BOOST_AUTO_TEST_CASE(a_trace_follows_cycles_once) {
  const Index merge = add("merge", "Merge", {add("x", "Input"), 2});
  add("next", "Next", {merge});
  add("apart", "Neg");
  const graph::Hierarchy hierarchy(model);
  BOOST_TEST(hierarchy.trace(hierarchy.tree().item_of(merge), graph::Direction::kInputs).size() == 3U);
  BOOST_TEST(hierarchy.trace(hierarchy.tree().item_of(merge), graph::Direction::kOutputs).size() == 2U);
}

BOOST_AUTO_TEST_CASE(whatever_the_graph_every_node_has_one_place_and_no_level_is_long) {
  std::mt19937 random(1);
  const Strings parts{"a", "b_1", "b_2", "/", "/", "/", "*", "(constants)", "~1", "…"};
  for (int round = 0; round < 40; ++round) {
    model = {};
    const auto count = static_cast<Index>(round == 0 ? 9000 : 1 + (random() % 600));
    while (model.nodes.size() < count) {
      std::string name;
      for (auto length = round % 2 == 0 ? 1 : random() % 7; length > 0; --length)
        name += parts[random() % parts.size()];
      const auto any = [&] { return static_cast<Index>(random() % count); };
      const Index added = add(name, random() % 3 == 0 ? "Const" : "Op", {any(), any()});
      if (added > 0 && random() % 9 == 0) model.nodes.back().caller = any() % added;
    }
    const graph::Hierarchy hierarchy(model);
    const auto& tree = hierarchy.tree();
    BOOST_TEST(hierarchy.totals(graph::Tree::kRoot).ops == count);
    BOOST_TEST(tree.descend().size() == tree.size());
    for (const Index index : tree.descend()) {
      const auto is_between_children = [&](const graph::Edge& edge) {
        return tree[edge.from].parent == index && tree[edge.to].parent == index;
      };
      BOOST_TEST_REQUIRE((tree.find(tree[index].id) == index && tree[index].children.size() <= graph::kMaxLevelItems &&
                          std::ranges::all_of(tree[index].edges, is_between_children)));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
