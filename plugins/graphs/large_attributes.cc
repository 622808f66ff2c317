#include "large_attributes.h"

#include <algorithm>
#include <string>
#include <utility>

namespace runboard::graphs {
namespace {

void set_aside(proto::Node& node, std::size_t limit, std::string_view list_key) {
  proto::Attribute list;
  auto& attributes = *node.mutable_attr();
  const auto is_large = [&](const proto::Attribute& attribute) {
    if (attribute.value().ByteSizeLong() <= limit) return false;
    list.mutable_value()->mutable_list()->add_s(attribute.key());
    return true;
  };
  attributes.erase(std::remove_if(attributes.begin(), attributes.end(), is_large), attributes.end());
  if (!list.has_value()) return;
  list.set_key(std::string(list_key));
  attributes.Add(std::move(list));
}

}  // namespace

void set_aside_large_attributes(proto::Graph& graph, std::size_t limit, std::string_view list_key) {
  for (auto& node : *graph.mutable_node()) set_aside(node, limit, list_key);
  if (!graph.has_library()) return;
  for (auto& function : *graph.mutable_library()->mutable_function()) {
    for (auto& node : *function.mutable_node_def()) set_aside(node, limit, list_key);
  }
}

}  // namespace runboard::graphs
