#include "graph_file.h"

#include <algorithm>
#include <optional>
#include <string>

#include "runboard/text_proto.h"
#include "unreadable.h"

namespace runboard::graphs {
namespace {

constexpr int kMaxNesting = 100;

bool is_text(std::string_view bytes) {
  const auto is_control = [](char byte) {
    return byte >= 0 && byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
  };
  return std::ranges::none_of(bytes.substr(0, 1024), is_control);
}

// The three formats share field numbers, so only the result tells which one a file is in.
std::optional<proto::Graph> first_with_nodes(const auto& parse) {
  const auto has_nodes = [](const proto::Graph& graph) { return graph.node_size() > 0 && !graph.node(0).op().empty(); };
  if (proto::SavedModel saved;
      parse(saved) && saved.meta_graphs_size() > 0 && has_nodes(saved.meta_graphs(0).graph_def())) {
    return std::move(*saved.mutable_meta_graphs(0)->mutable_graph_def());
  }
  if (proto::MetaGraph meta; parse(meta) && has_nodes(meta.graph_def())) return std::move(*meta.mutable_graph_def());
  if (proto::Graph graph; parse(graph) && graph.node_size() > 0) return graph;
  return std::nullopt;
}

}  // namespace

proto::Graph parse_graph_file(std::string_view bytes) {
  std::optional<std::string> fault;
  auto graph = first_with_nodes([&](google::protobuf::Message& message) {
    if (!is_text(bytes)) return message.ParseFromString(std::string(bytes));
    fault = parse_text_proto(bytes, kMaxNesting, message);
    return !fault;
  });
  if (graph) return std::move(*graph);
  throw Unreadable(fault
                       ? "the file is not a graph in text format; " + *fault
                       : "the file holds no graph; expected a GraphDef, MetaGraphDef or SavedModel, as .pb or .pbtxt");
}

}  // namespace runboard::graphs
