// What makes a level readable: constants and bookkeeping go aside, identical blocks are stacked, and a long level is
// cut up.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "runboard/detail/graph/tree.h"
#include "runboard/graph/model.h"

namespace runboard::graph {

// More boxes than this take a layout seconds, and cannot be read.
inline constexpr std::size_t kMaxLevelItems = 150;

// An op that touches this many others is drawn outside the flow.
inline constexpr std::ptrdiff_t kHubDegree = 24;

// For each item, a number that is equal for items with the same ops in the same scopes. Constants do not count, since
// tracers keep one copy of each, in whichever block used it first.
[[nodiscard]] inline std::vector<std::uint64_t> structures_of(const Tree& tree, const Model& model) {
  const auto mix = [](std::uint64_t bits) { return ((bits ^ (bits >> 31U)) + 1) * 0x9E3779B97F4A7C15U; };
  std::vector<std::uint64_t> structures(tree.size());
  for (const Index index : tree.ascend()) {
    const Item& item = tree[index];
    if (item.node != kNone) structures[index] += std::hash<std::string>()(model.nodes[item.node].op);
    const bool counts = item.kind != Kind::kConstants && (item.node == kNone || !model.nodes[item.node].is_constant);
    if (counts && item.parent != kNone) structures[item.parent] += mix(structures[index]);
  }
  return structures;
}

// The children of one item, and which of them touch which.
class Level {
 public:
  Level(Tree& tree, Index parent) : tree_(&tree), parent_(parent) {
    for (const Edge& edge : tree[parent].edges) {
      around_[edge.from].next.push_back(edge.to);
      around_[edge.to].previous.push_back(edge.from);
      if (!edge.is_control) around_[edge.from].carries_data = around_[edge.to].carries_data = true;
    }
  }

  // Savers, initialisers and gradients touch everything, and would hide the flow of the data.
  void set_hubs_aside(const Model& model) {
    for (const Index child : children()) {
      Item& item = (*tree_)[child];
      const Around& around = around_[child];
      // Many inputs or results do not make a hub: every model has them.
      const auto inner_neighbours =
          std::ranges::count_if(around.previous, [this](Index other) { return !around_[other].previous.empty(); }) +
          std::ranges::count_if(around.next, [this](Index other) { return !around_[other].next.empty(); });
      const bool only_orders = !around.carries_data && around.previous.size() + around.next.size() >= 2;
      const bool is_named_so =
          item.kind == Kind::kScope && children().size() > 2 && model.bookkeeping.contains(stem_of(item.label));
      if (only_orders || is_named_so || (item.children.empty() && inner_neighbours >= kHubDegree)) item.is_aside = true;
    }
  }

  // Stacks blocks that follow each other or stand side by side. Others would draw as a cycle that is not there.
  void stack_repeats(const std::vector<std::uint64_t>& structures) {
    std::map<std::pair<std::uint64_t, std::string>, std::vector<std::vector<Index>>> runs;
    for (const Index child : flow_order()) {
      const Item& item = (*tree_)[child];
      if (item.children.empty() || item.is_aside) continue;
      auto& alike = runs[{structures[child], stem_of(item.label)}];
      if (alike.empty() || !belong_together(alike.back().back(), child)) alike.emplace_back();
      alike.back().push_back(child);
    }
    const auto in_flow = std::ranges::count_if(children(), [this](Index child) { return !(*tree_)[child].is_aside; });
    for (const auto& [kind, alike] : runs) {
      for (const auto& members : alike) {
        // A stack that is all there is to see would only cost a click.
        if (members.size() < 2 || (std::ssize(members) == in_flow && in_flow < 4)) continue;
        const Index stack = tree_->wrap(members, Kind::kStack, (*tree_)[members.front()].id + "*", kind.second);
        // Whoever opens a stack wants to see one block, not a column of them.
        if (members.size() > 4) add_range({members.begin() + 1, members.end()});
        tree_->prune(stack);
      }
    }
    tree_->prune(parent_);
  }

  // Into ranges that follow the flow, and those again if there are too many.
  void cut_if_long() {
    auto members = flow_order();
    std::erase_if(members, [this](Index member) { return (*tree_)[member].kind == Kind::kConstants; });
    while (members.size() >= kMaxLevelItems) {
      const auto step = static_cast<std::ptrdiff_t>(kMaxLevelItems / 3);
      std::vector<Index> ranges;
      for (auto first = members.begin(); first != members.end();) {
        const auto last = first + std::min(step, members.end() - first);
        ranges.push_back(add_range({std::exchange(first, last), last}));
      }
      members = std::move(ranges);
    }
    tree_->prune(parent_);
  }

 private:
  struct Around {
    std::vector<Index> previous;  // Both are sorted, as the edges are.
    std::vector<Index> next;
    bool carries_data = false;
  };

  [[nodiscard]] const std::vector<Index>& children() const { return (*tree_)[parent_].children; }

  // "block" for block_11, and "Layer" for PyTorch's Layer[11].
  static std::string stem_of(const std::string& label) {
    const auto end = label.find_last_not_of("0123456789_-.[] ");
    return end == std::string::npos ? "block" : label.substr(0, end + 1);
  }

  [[nodiscard]] std::string first_label(Index index) const {
    while ((*tree_)[index].kind == Kind::kRange) index = (*tree_)[index].children.front();
    return (*tree_)[index].label;
  }

  [[nodiscard]] std::string last_label(Index index) const {
    while ((*tree_)[index].kind == Kind::kRange) index = (*tree_)[index].children.back();
    return (*tree_)[index].label;
  }

  Index add_range(const std::vector<Index>& members) {
    const auto label = first_label(members.front()) + " … " + last_label(members.back());
    return tree_->wrap(members, Kind::kRange, (*tree_)[members.front()].id + "…", label);
  }

  bool belong_together(Index earlier, Index later) {
    const Around& first = around_[earlier];
    const Around& second = around_[later];
    const bool is_unconnected = first.previous.empty() && first.next.empty();
    // A second way onwards, as around a residual branch, would leave the stack and come back into it.
    const auto is_no_detour = [&](Index next) {
      return next == later || (*tree_)[next].is_aside || around_[next].next.empty();
    };
    return (std::ranges::binary_search(first.next, later) && std::ranges::all_of(first.next, is_no_detour)) ||
           (!is_unconnected && first.previous == second.previous && first.next == second.next);
  }

  // Each child after those that feed it, as far as cycles allow, and otherwise as they were written.
  std::vector<Index> flow_order() {
    std::vector<Index> order;
    std::unordered_map<Index, bool> is_seen;
    std::vector<std::pair<Index, std::size_t>> path;
    for (const Index start : children()) {
      if (!is_seen[start]) path.emplace_back(start, 0);
      is_seen[start] = true;
      while (!path.empty()) {
        const auto& previous = around_[path.back().first].previous;
        if (path.back().second == previous.size()) {
          order.push_back(path.back().first);
          path.pop_back();
          continue;
        }
        const Index feeder = previous[path.back().second];
        ++path.back().second;
        if ((*tree_)[feeder].is_aside || is_seen[feeder]) continue;
        is_seen[feeder] = true;
        path.emplace_back(feeder, 0);
      }
    }
    return order;
  }

  Tree* tree_;
  Index parent_;
  std::unordered_map<Index, Around> around_;
};

// For each item, whether it is a constant, or a scope of nothing else.
[[nodiscard]] inline std::vector<bool> find_constants(const Tree& tree, const Model& model) {
  std::vector<bool> is_constant(tree.size(), true);
  for (const Index index : tree.ascend()) {
    const Item& item = tree[index];
    if (item.node != kNone) is_constant[index] = model.nodes[item.node].is_constant;
    if (item.parent != kNone && !is_constant[index]) is_constant[item.parent] = false;
  }
  return is_constant;
}

// TensorFlow names the last op of a scope as the scope itself. The two belong in one box.
inline void nest_ops_in_their_scopes(Tree& tree, const std::vector<bool>& is_constant) {
  for (const Index parent : tree.descend()) {
    for (const Index scope : tree[parent].children) {
      if (tree[scope].kind != Kind::kScope || is_constant[scope]) continue;
      const Index op = tree.find(tree[scope].id.substr(0, tree[scope].id.size() - 1));
      if (op != kNone && tree[op].kind == Kind::kOp && tree[op].parent == parent) tree.move(op, scope);
    }
    tree.prune(parent);
  }
}

inline void gather_constants(Tree& tree, const std::vector<bool>& is_constant) {
  for (const Index parent : tree.descend()) {
    std::vector<Index> constants;
    std::ranges::copy_if(tree[parent].children, std::back_inserter(constants),
                         [&](Index child) { return is_constant[child]; });
    // In a handful of nodes, a constant is part of the story.
    const bool is_handful = tree[parent].children.size() <= 4 &&
                            std::ranges::all_of(constants, [&](Index child) { return tree[child].children.empty(); });
    if (constants.empty() || constants.size() == tree[parent].children.size() || is_handful) continue;
    tree[tree.wrap(constants, Kind::kConstants, tree[parent].id + "(constants)", "constants")].is_aside = true;
    tree.prune(parent);
  }
}

// Most levels are a few plain ops, with nothing to set aside or to stack.
[[nodiscard]] inline bool is_plain(const Tree& tree, const Item& level) {
  const auto is_leaf_or_aside = [&](Index child) { return tree[child].children.empty() || tree[child].is_aside; };
  return std::ssize(level.edges) < kHubDegree && std::ranges::none_of(level.edges, &Edge::is_control) &&
         std::ranges::all_of(level.children, is_leaf_or_aside);
}

// Leaves the tree connected.
inline void tidy(Tree& tree, const Model& model) {
  const auto is_constant = find_constants(tree, model);
  nest_ops_in_their_scopes(tree, is_constant);
  gather_constants(tree, is_constant);
  tree.connect(model);
  const auto structures = structures_of(tree, model);
  for (const Index parent : tree.descend()) {
    if (tree[parent].edges.empty() || tree[parent].is_tucked || is_plain(tree, tree[parent])) continue;
    Level level(tree, parent);
    level.set_hubs_aside(model);
    level.stack_repeats(structures);
  }
  tree.connect(model);
  const auto size_before = tree.size();
  for (const Index parent : tree.descend()) {
    if (tree[parent].children.size() > kMaxLevelItems) Level(tree, parent).cut_if_long();
  }
  if (tree.size() != size_before) tree.connect(model);
}

}  // namespace runboard::graph
