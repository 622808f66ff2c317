// Answers the five questions of the kit's graph viewer, which docs/http-api.md describes. A plugin routes them here.
#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runboard/graph/hierarchy.h"
#include "runboard/http.h"
#include "runboard/json.h"

namespace runboard::graph {

inline constexpr std::size_t kMaxListedMatches = 100;
inline constexpr std::size_t kMaxListedNeighbours = 200;

// Lives for one request.
class Answers {
 public:
  Answers(const Hierarchy& graph, const Request& request) : graph_(&graph), tree_(&graph.tree()), request_(&request) {}

  [[nodiscard]] Json summary() const {
    const Totals& all = graph_->totals(Tree::kRoot);
    Json json;
    json.object([&] {
      json.field("node_count", all.ops).field("notes", graph_->model().notes).field("devices", graph_->devices());
      json.field("has_time", all.micros > 0)
          .field("has_memory", all.bytes > 0)
          .field("open", ids_of(graph_->first_open()));
    });
    return json;
  }

  [[nodiscard]] Json levels() const {
    Json json;
    json.object([&] {
      json.key("levels").array([&] {
        for (const Index level : asked_levels()) json.object([&] { write_level(json, (*tree_)[level]); });
      });
    });
    return json;
  }

  // `attributes_of(node's index)` returns Attributes. They are asked for one node at a time, as they can be large.
  [[nodiscard]] Json item(const auto& attributes_of) const {
    const Index index = asked_item("id");
    const Item& item = (*tree_)[index];
    const Totals& totals = graph_->totals(index);
    const Node& node = node_of(item);
    Json json;
    json.object([&] {
      write_name(json, index);
      json.field("kind", kind_of(item))
          .field("size", totals.ops)
          .field("micros", totals.micros)
          .field("bytes", totals.bytes);
      json.field("device", totals.device < 0 ? "" : graph_->devices()[static_cast<std::size_t>(totals.device)]);
      json.field("shapes", node.shapes).key("attributes").array([&] {
        for (const auto& attribute : item.node == kNone ? Attributes() : attributes_of(item.node)) {
          json.object([&] { json.field("name", attribute.first).field("value", attribute.second); });
        }
      });
      write_neighbours(json, "inputs", "input_count", neighbours(index, Direction::kInputs));
      write_neighbours(json, "outputs", "output_count", neighbours(index, Direction::kOutputs));
    });
    return json;
  }

  // `matches(std::string_view)` is tried on each group's label, and each node's name and op. Groups are listed first,
  // and constants last.
  [[nodiscard]] Json search(const auto& matches) const {
    const auto& nodes = graph_->model().nodes;
    std::vector<Index> found;
    for (Index item = Tree::kRoot + 1; item < tree_->size(); ++item) {
      const Item& group = (*tree_)[item];
      if (group.kind == Kind::kScope && group.parent != kNone && matches(group.label)) found.push_back(item);
    }
    for (const bool is_constant : {false, true}) {
      for (Index node = 0; node < nodes.size(); ++node) {
        if (nodes[node].is_constant != is_constant) continue;
        if (matches(nodes[node].name) || matches(nodes[node].op)) found.push_back(tree_->item_of(node));
      }
    }
    Json json;
    json.object([&] {
      json.field("count", found.size()).field("lit", ids_of(lit_by(found))).key("matches").array([&] {
        for (const Index item : std::span(found).first(std::min(found.size(), kMaxListedMatches))) {
          json.object([&] { write_name(json, item); });
        }
      });
    });
    return json;
  }

  [[nodiscard]] Json trace() const {
    const auto direction = request_->required("direction");
    if (direction != "inputs" && direction != "outputs") throw BadRequest("the direction must be inputs or outputs");
    auto reached = graph_->trace(asked_item("from"), direction == "inputs" ? Direction::kInputs : Direction::kOutputs);
    for (Index& each : reached) each = tree_->item_of(each);
    Json json;
    json.object([&] { json.field("count", reached.size()).field("lit", ids_of(lit_by(reached))); });
    return json;
  }

 private:
  static std::string_view kind_of(const Item& item) {
    constexpr std::array kNames{"op", "scope", "fold", "range", "constants"};
    return item.kind == Kind::kOp && !item.children.empty() ? "call" : kNames.at(static_cast<std::size_t>(item.kind));
  }

  // A blank one for a group.
  [[nodiscard]] const Node& node_of(const Item& item) const {
    static const Node kBlank{};
    return item.node == kNone ? kBlank : graph_->model().nodes[item.node];
  }

  [[nodiscard]] std::string_view shape_of(const Input& input) const {
    const auto& shapes = graph_->model().nodes[input.node].shapes;
    return input.is_control || input.output >= shapes.size() ? std::string_view() : shapes[input.output];
  }

  [[nodiscard]] std::vector<std::string_view> ids_of(const std::vector<Index>& items) const {
    std::vector<std::string_view> ids;
    ids.reserve(items.size());
    for (const Index item : items) ids.emplace_back((*tree_)[item].id);
    return ids;
  }

  [[nodiscard]] Index asked_item(std::string_view parameter) const {
    const auto id = request_->required(parameter);
    const Index index = tree_->find(std::string(id));
    if (index == kNone) throw NotFound("this graph has no node " + in_quotes(id));
    return index;
  }

  // Each once. An address may be older than its graph, so unknown ones are passed over.
  [[nodiscard]] std::vector<Index> asked_levels() const {
    std::vector<Index> levels;
    for (const auto id : request_->params("id")) levels.push_back(tree_->find(std::string(id)));
    std::erase(levels, kNone);
    std::ranges::sort(levels);
    levels.erase(std::ranges::unique(levels).begin(), levels.end());
    return levels;
  }

  // The items on screen that are, or hold, one of these.
  [[nodiscard]] std::vector<Index> lit_by(const std::vector<Index>& items) const {
    std::vector<bool> is_lit(tree_->size());
    for (const Index found : items) {
      for (Index item = found; item != kNone && !is_lit[item]; item = (*tree_)[item].parent) is_lit[item] = true;
    }
    auto levels = asked_levels();
    if (levels.empty() || levels.front() != Tree::kRoot) levels.push_back(Tree::kRoot);
    std::vector<Index> lit;
    for (const Index level : levels) {
      std::ranges::copy_if((*tree_)[level].children, std::back_inserter(lit),
                           [&](Index child) { return is_lit[child]; });
    }
    return lit;
  }

  // The far ends of the edges that cross the item's border.
  [[nodiscard]] std::vector<Use> neighbours(Index item, Direction direction) const {
    const auto inside = graph_->nodes_in(item);
    std::vector<bool> is_inside(graph_->model().nodes.size());
    for (const Index node : inside) is_inside[node] = true;
    std::vector<Use> found;
    for (const Index node : inside) {
      if (direction == Direction::kOutputs) {
        found.insert(found.end(), graph_->uses(node).begin(), graph_->uses(node).end());
      } else {
        for (const Input& input : graph_->model().nodes[node].inputs)
          found.push_back({.node = input.node, .input = input});
      }
    }
    if (inside.size() > 1) std::erase_if(found, [&](const Use& use) { return is_inside[use.node]; });
    return found;
  }

  void write_neighbours(Json& json, std::string_view key, std::string_view count_key, std::span<const Use> uses) const {
    json.field(count_key, uses.size()).key(key).array([&] {
      for (const Use& use : uses.first(std::min(uses.size(), kMaxListedNeighbours))) {
        json.object([&] {
          json.field("id", (*tree_)[tree_->item_of(use.node)].id).field("name", graph_->model().nodes[use.node].name);
          json.field("shape", shape_of(use.input)).field("control", use.input.is_control);
        });
      }
    });
  }

  void write_name(Json& json, Index index) const {
    const Item& item = (*tree_)[index];
    std::vector<Index> ancestors;
    for (Index above = item.parent; above != kNone && above != Tree::kRoot; above = (*tree_)[above].parent)
      ancestors.push_back(above);
    std::ranges::reverse(ancestors);
    const std::string_view group_name =
        item.kind == Kind::kScope ? std::string_view(item.id).substr(0, item.id.rfind('/')) : item.label;
    json.field("id", item.id).field("name", item.node == kNone ? group_name : node_of(item).name);
    json.field("op", node_of(item).op).field("ancestors", ids_of(ancestors));
  }

  void write_item(Json& json, Index index) const {
    const Item& item = (*tree_)[index];
    const Totals& totals = graph_->totals(index);
    json.field("id", item.id).field("label", item.label).field("kind", kind_of(item)).field("op", node_of(item).op);
    json.field("opens", !item.children.empty())
        .field("size", totals.ops)
        .field("repeats", item.kind == Kind::kStack ? repeats_in(index) : 1);
    json.field("structure", graph_->structure(index) >> 33U)
        .field("device", totals.device)
        .field("aside", item.is_aside);
    json.field("constants", item.constants).field("enters", item.enters).field("leaves", item.leaves);
    json.field("missing", node_of(item).is_missing).field("micros", totals.micros).field("bytes", totals.bytes);
  }

  // Most of a stack's blocks lie in ranges.
  [[nodiscard]] std::size_t repeats_in(Index stack) const {
    std::size_t count = 0;
    for (auto pending = (*tree_)[stack].children; !pending.empty();) {
      const Item& item = (*tree_)[pending.back()];
      pending.pop_back();
      if (item.kind == Kind::kRange) pending.insert(pending.end(), item.children.begin(), item.children.end());
      if (item.kind != Kind::kRange) ++count;
    }
    return count;
  }

  void write_level(Json& json, const Item& level) const {
    std::unordered_map<Index, std::size_t> places;
    json.field("id", level.id).key("items").array([&] {
      for (const Index child : level.children) {
        places.emplace(child, places.size());
        json.object([&] { write_item(json, child); });
      }
    });
    json.key("edges").array([&] {
      for (const Edge& edge : level.edges) {
        json.object([&] {
          json.field("from", places.at(edge.from)).field("to", places.at(edge.to)).field("count", edge.count);
          json.field("control", edge.is_control).field("shape", edge.count == 1 ? shape_of(edge.source) : "");
        });
      }
    });
  }

  const Hierarchy* graph_;
  const Tree* tree_;
  const Request* request_;
};

}  // namespace runboard::graph
