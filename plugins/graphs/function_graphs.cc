#include "function_graphs.h"

#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>

namespace runboard::graphs {
namespace {

using Attributes = google::protobuf::RepeatedPtrField<proto::Attribute>;

class Renamer {
 public:
  Renamer(const proto::Graph& graph, int number) : label_("graph_" + std::to_string(number)) {
    for (const auto& function : graph.library().function()) functions_.insert(function.signature().name());
  }

  void apply(proto::Graph& graph) const {
    for (auto& node : *graph.mutable_node()) {
      move_into_scope(node);
      rename_calls(node);
    }
    for (auto& function : *graph.mutable_library()->mutable_function()) {
      rename_function(*function.mutable_signature()->mutable_name());
      rename_calls(*function.mutable_attr());
      // The names of a function's own nodes are local to it.
      for (auto& node : *function.mutable_node_def()) rename_calls(node);
    }
    for (auto& gradient : *graph.mutable_library()->mutable_gradient()) {
      rename_function(*gradient.mutable_function_name());
      rename_function(*gradient.mutable_gradient_func());
    }
  }

 private:
  void move_into_scope(proto::Node& node) const {
    constexpr std::string_view kColocation = "loc:@";
    const auto scope = label_ + '/';
    node.mutable_name()->insert(0, scope);
    for (auto& input : *node.mutable_input()) input.insert(input.starts_with('^') ? 1 : 0, scope);
    for (auto& attribute : *node.mutable_attr()) {
      if (attribute.key() != "_class" || !attribute.value().has_list()) continue;
      for (auto& constraint : *attribute.mutable_value()->mutable_list()->mutable_s()) {
        if (constraint.starts_with(kColocation)) constraint.insert(kColocation.size(), scope);
      }
    }
  }

  // A name that is not in the library is a built-in op's.
  void rename_function(std::string& name) const {
    if (functions_.contains(name)) name.insert(0, label_ + '_');
  }

  void rename_calls(proto::Node& node) const {
    rename_function(*node.mutable_op());
    rename_calls(*node.mutable_attr());
  }

  // NOLINTBEGIN(misc-no-recursion): protobuf parses nothing that is nested over 100 deep.
  void rename_calls(Attributes& attributes) const {
    for (auto& attribute : attributes) {
      if (attribute.value().has_func()) rename_call(*attribute.mutable_value()->mutable_func());
      if (!attribute.value().has_list()) continue;
      for (auto& call : *attribute.mutable_value()->mutable_list()->mutable_func()) rename_call(call);
    }
  }

  void rename_call(proto::Call& call) const {
    rename_function(*call.mutable_name());
    rename_calls(*call.mutable_attr());
  }
  // NOLINTEND(misc-no-recursion)

  std::string label_;
  std::unordered_set<std::string> functions_;
};

}  // namespace

proto::Graph merge_function_graphs(proto::RunMetadata metadata) {
  auto& traces = *metadata.mutable_function_graphs();
  if (traces.size() == 1) return std::move(*traces[0].mutable_pre_optimization_graph());
  proto::Graph merged;
  for (int number = 1; auto& trace : traces) {
    proto::Graph& graph = *trace.mutable_pre_optimization_graph();
    Renamer(graph, number++).apply(graph);
    merged.MergeFrom(graph);
  }
  return merged;
}

}  // namespace runboard::graphs
