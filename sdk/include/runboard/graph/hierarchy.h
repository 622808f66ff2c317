// A graph, made ready for the kit's viewer. It never changes, so any number of requests may share one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runboard/detail/graph/tidying.h"
#include "runboard/detail/graph/tree.h"
#include "runboard/graph/model.h"

namespace runboard::graph {

// Of an item and all below it.
struct Totals {
  static constexpr int kNoDevice = -1;
  static constexpr int kMixedDevices = -2;

  Index ops = 0;
  int device = kNoDevice;  // Or an index into Hierarchy::devices().
  std::int64_t micros = 0;
  std::int64_t bytes = 0;
};

// An edge, seen from the node that it leaves.
struct Use {
  Index node;
  Input input;
};

enum class Direction : std::uint8_t { kInputs, kOutputs };

class Hierarchy {
 public:
  explicit Hierarchy(Model model) : model_(std::move(model)), tree_(model_), uses_(model_.nodes.size()) {
    tidy(tree_, model_);
    structures_ = structures_of(tree_, model_);
    sum_up();
    for (Index node = 0; node < model_.nodes.size(); ++node) {
      for (const Input& input : model_.nodes[node].inputs) uses_[input.node].push_back({.node = node, .input = input});
    }
  }

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Tree& tree() const { return tree_; }
  [[nodiscard]] const std::vector<std::string>& devices() const { return devices_; }
  [[nodiscard]] const Totals& totals(Index item) const { return totals_[item]; }
  [[nodiscard]] std::uint64_t structure(Index item) const { return structures_[item]; }
  [[nodiscard]] const std::vector<Use>& uses(Index node) const { return uses_[node]; }

  // The model's nodes that are the item, or lie below it.
  [[nodiscard]] std::vector<Index> nodes_in(Index item) const {
    std::vector<Index> nodes;
    for (const Index below : tree_.descend(item)) {
      if (tree_[below].node != kNone) nodes.push_back(tree_[below].node);
    }
    return nodes;
  }

  // Those nodes, and all that feed them or that they feed.
  [[nodiscard]] std::vector<Index> trace(Index item, Direction direction) const {
    auto reached = nodes_in(item);
    std::vector<bool> is_reached(model_.nodes.size());
    for (const Index node : reached) is_reached[node] = true;
    const auto reach = [&](Index node) {
      if (!is_reached[node]) reached.push_back(node);
      is_reached[node] = true;
    };
    for (std::size_t next = 0; next < reached.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
      const Index node = reached[next];
      if (direction == Direction::kInputs) {
        for (const Input& input : model_.nodes[node].inputs) reach(input.node);
      } else {
        for (const Use& use : uses_[node]) reach(use.node);
      }
    }
    return reached;
  }

  // The groups to open at first, parents first: those that hold much of the model, one of each structure, until there
  // is enough to see and before it is a maze.
  [[nodiscard]] std::vector<Index> first_open() const {
    constexpr std::size_t kEnough = 13;
    constexpr std::size_t kTooMany = 48;
    std::vector<Index> opened;
    std::set<std::uint64_t> shown_structures;
    std::multimap<std::uint64_t, Index, std::greater<>> closed;  // By weight.
    std::size_t boxes = 0;
    const auto ops_in_flow = count_ops_in_flow();
    const auto show = [&](Index parent, std::uint64_t weight) {
      boxes += boxes_in(parent);
      for (const Index child : tree_[parent].children) {
        const Item& item = tree_[child];
        if (item.is_aside || item.children.empty() || item.kind == Kind::kRange) continue;
        // A block stands for all that its stack holds.
        closed.emplace(tree_[parent].kind == Kind::kStack ? weight : ops_in_flow[child], child);
      }
    };
    for (show(Tree::kRoot, 0); !closed.empty() && boxes < kEnough;) {
      const auto [weight, heaviest] = *closed.begin();
      closed.erase(closed.begin());
      const auto percent = 100 * weight / std::max<std::uint64_t>(ops_in_flow[Tree::kRoot], 1);
      const bool is_worth_it = percent >= (boxes_in(heaviest) > 1 ? 15 : 30) && boxes + boxes_in(heaviest) <= kTooMany;
      if (boxes > 1 && !is_worth_it) continue;
      if (tree_[heaviest].parent != Tree::kRoot) {
        const bool is_new = shown_structures.insert(structures_[heaviest]).second;
        if (!is_new) continue;
      }
      opened.push_back(heaviest);
      --boxes;
      show(heaviest, weight);
    }
    return opened;
  }

 private:
  // For each item, without what is aside in it.
  [[nodiscard]] std::vector<std::uint64_t> count_ops_in_flow() const {
    std::vector<std::uint64_t> counts(tree_.size());
    for (const Index index : tree_.ascend()) {
      if (tree_[index].node != kNone) ++counts[index];
      if (index != Tree::kRoot && !tree_[index].is_aside) counts[tree_[index].parent] += counts[index];
    }
    return counts;
  }

  [[nodiscard]] std::size_t boxes_in(Index parent) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(tree_[parent].children, [this](Index child) { return !tree_[child].is_aside; }));
  }

  void sum_up() {
    totals_.resize(tree_.size());
    std::map<std::string, int> numbers;
    for (const Index index : tree_.ascend()) {
      const Item& item = tree_[index];
      if (item.node != kNone) {
        const Node& node = model_.nodes[item.node];
        if (!node.device.empty() && !numbers.contains(node.device)) {
          numbers.emplace(node.device, devices_.size());
          devices_.push_back(node.device);
        }
        add(totals_[index], {.ops = 1,
                             .device = node.device.empty() ? Totals::kNoDevice : numbers.at(node.device),
                             .micros = node.micros,
                             .bytes = node.bytes});
      }
      if (item.parent != kNone) add(totals_[item.parent], totals_[index]);
    }
  }

  static void add(Totals& sum, const Totals& part) {
    sum.ops += part.ops;
    sum.micros += part.micros;
    sum.bytes += part.bytes;
    if (part.device == Totals::kNoDevice || part.device == sum.device) return;
    sum.device = sum.device == Totals::kNoDevice ? part.device : Totals::kMixedDevices;
  }

  Model model_;
  Tree tree_;
  std::vector<std::vector<Use>> uses_;
  std::vector<std::uint64_t> structures_;
  std::vector<Totals> totals_;
  std::vector<std::string> devices_;
};

}  // namespace runboard::graph
