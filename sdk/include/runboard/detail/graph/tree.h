// The tree of a graph's scopes, and the edges between the children of each. Both take time linear in the graph.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runboard/graph/model.h"

namespace runboard::graph {

// Scopes below this depth stay part of their nodes' labels.
inline constexpr Index kMaxScopeDepth = 64;

enum class Kind : std::uint8_t { kOp, kScope, kStack, kRange, kConstants };

// All that goes from one child of an item to another.
struct Edge {
  Index from = kNone;
  Index to = kNone;
  Index count = 1;
  bool is_control = false;  // Nothing but control dependencies.
  Input source{};           // Of the first one.
};

struct Item {
  std::string id;  // Stays the same for the same graph, so that it can stand in an address.
  std::string label;
  Kind kind = Kind::kScope;
  Index parent = kNone;
  Index node = kNone;  // For kOp. An op with children is a call.
  std::vector<Index> children{};
  bool is_aside = false;

  // Set by connect().
  Index depth = 0;
  bool is_tucked = false;  // It lies among some level's constants.
  std::vector<Edge> edges{};
  Index constants = 0;  // That feed it.
  Index enters = 0;     // Edges from beyond its parent,
  Index leaves = 0;     // and to there.
};

class Tree {
 public:
  static constexpr Index kRoot = 0;

  explicit Tree(const Model& model) {
    items_.reserve(2 * model.nodes.size());
    by_id_.reserve(2 * model.nodes.size());
    item_of_node_.reserve(model.nodes.size());
    add({.id = "", .label = ""});
    std::vector<Index> latest_scopes;
    for (const Node& node : model.nodes) add_node(node, latest_scopes);
    for (const auto& [scope, label] : model.scope_labels) {
      if (const Index index = find(scope); index != kNone) items_[index].label = label;
    }
  }

  [[nodiscard]] Index size() const { return static_cast<Index>(items_.size()); }
  [[nodiscard]] Item& operator[](Index index) { return items_[index]; }
  [[nodiscard]] const Item& operator[](Index index) const { return items_[index]; }
  [[nodiscard]] Index item_of(Index node) const { return item_of_node_[node]; }

  // kNone if there is no such item.
  [[nodiscard]] Index find(const std::string& id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? kNone : found->second;
  }

  // `top` and all below it, parents before their children.
  [[nodiscard]] std::vector<Index> descend(Index top = kRoot) const {
    std::vector<Index> order{top};
    for (std::size_t next = 0; next < order.size(); ++next) {
      for (const Index child : items_[order[next]].children) order.push_back(child);
    }
    return order;
  }

  // Children before their parents.
  [[nodiscard]] std::vector<Index> ascend() const {
    auto order = descend();
    std::ranges::reverse(order);
    return order;
  }

  // Puts a new group between some siblings and their parent. Call prune() on the parent afterwards.
  Index wrap(const std::vector<Index>& members, Kind kind, const std::string& id, std::string label) {
    const Index group = add({.id = id,
                             .label = std::move(label),
                             .kind = kind,
                             .parent = items_[members.front()].parent,
                             .children = members});
    for (const Index member : members) items_[member].parent = group;
    return group;
  }

  // Likewise, call prune() on its former parent afterwards.
  void move(Index item, Index parent) {
    items_[item].parent = parent;
    items_[parent].children.push_back(item);
  }

  void prune(Index parent) {
    std::erase_if(items_[parent].children, [&](Index child) { return items_[child].parent != parent; });
  }

  // Draws each of the model's edges at the one level where its ends are in different children.
  void connect(const Model& model) {
    for (const Index index : descend()) {
      Item& item = items_[index];
      item.depth = index == kRoot ? 0 : items_[item.parent].depth + 1;
      item.is_tucked = item.kind == Kind::kConstants || (index != kRoot && items_[item.parent].is_tucked);
      item.edges.clear();
      item.constants = item.enters = item.leaves = 0;
    }
    for (Index node = 0; node < model.nodes.size(); ++node) {
      for (const Input& input : model.nodes[node].inputs) add_edge(input, item_of(node));
    }
    for (Item& item : items_) bundle(item.edges);
  }

 private:
  Index add(Item item) {
    const Index index = size();
    // A node may be named like anything, the ids that we make up included.
    while (by_id_.contains(item.id)) item.id += '~' + std::to_string(index);
    by_id_.emplace(item.id, index);
    if (item.parent != kNone) items_[item.parent].children.push_back(index);
    items_.push_back(std::move(item));
    return index;
  }

  Index scope_at(const std::string& path, std::string_view label, Index parent) {
    const Index known = find(path);
    const bool is_ours = known != kNone && items_[known].kind == Kind::kScope && items_[known].parent == parent;
    return is_ours ? known : add({.id = path, .label = std::string(label), .parent = parent});
  }

  // A node mostly lies in the scopes of the one before it, which spares looking them up.
  void add_node(const Node& node, std::vector<Index>& latest_scopes) {
    Index parent = node.caller == kNone ? kRoot : item_of(node.caller);
    std::string path = node.caller == kNone ? "" : items_[parent].id + "//";
    path.reserve(path.size() + node.name.size());
    std::string_view rest = node.name;
    for (Index depth = 0; depth < kMaxScopeDepth; ++depth) {
      const auto slash = rest.find('/', 1);
      if (slash == std::string_view::npos || slash + 1 == rest.size()) break;
      const auto label = rest.substr(0, slash);
      path.append(label) += '/';
      if (depth == latest_scopes.size()) latest_scopes.push_back(kRoot);
      Index& scope = latest_scopes[depth];
      if (items_[scope].parent != parent || items_[scope].label != label) scope = scope_at(path, label, parent);
      parent = scope;
      rest.remove_prefix(slash + 1);
    }
    const auto number = static_cast<Index>(item_of_node_.size());
    item_of_node_.push_back(add({.id = std::move(path.append(rest)),
                                 .label = std::string(rest),
                                 .kind = Kind::kOp,
                                 .parent = parent,
                                 .node = number}));
  }

  void add_edge(const Input& input, Index to) {
    Index from = item_of(input.node);
    if (items_[from].is_tucked && !items_[to].is_tucked) {
      ++items_[to].constants;
      return;
    }
    while (items_[from].parent != items_[to].parent) {
      if (items_[from].depth >= items_[to].depth) {
        ++items_[from].leaves;
        from = items_[from].parent;
      } else {
        ++items_[to].enters;
        to = items_[to].parent;
      }
    }
    if (from == to) return;
    items_[items_[from].parent].edges.push_back(
        {.from = from, .to = to, .is_control = input.is_control, .source = input});
  }

  // Leaves one edge for each pair of ends, in their order.
  static void bundle(std::vector<Edge>& edges) {
    const auto key = [](const Edge& edge) {
      return std::tuple(edge.from, edge.to, edge.is_control, edge.source.node, edge.source.output);
    };
    std::ranges::sort(edges, {}, key);
    // One tensor that feeds several nodes of a group is still one tensor.
    edges.erase(std::ranges::unique(edges, {}, key).begin(), edges.end());
    std::size_t bundles = 0;
    for (const Edge& edge : edges) {
      if (bundles == 0 || edges[bundles - 1].from != edge.from || edges[bundles - 1].to != edge.to) {
        edges[bundles++] = edge;
      } else if (!edge.is_control) {
        ++edges[bundles - 1].count;
      }
    }
    edges.resize(bundles);
  }

  std::vector<Item> items_;
  std::vector<Index> item_of_node_;
  std::unordered_map<std::string, Index> by_id_;
};

}  // namespace runboard::graph
