#include "graph_file.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "unreadable.h"

namespace runboard::graphs {
namespace {

namespace protobuf = google::protobuf;

constexpr int kMaxNesting = 100;

class FirstError : public protobuf::io::ErrorCollector {
 public:
  void AddError(int line, int /*column*/, const std::string& message) override {
    if (text.empty()) text = "line " + std::to_string(line + 1) + ": " + message;
  }

  std::string text;
};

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
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const std::string content(bytes.starts_with(kByteOrderMark) ? bytes.substr(kByteOrderMark.size()) : bytes);
  FirstError error;
  auto graph = first_with_nodes([&](protobuf::Message& message) {
    if (!is_text(content)) return message.ParseFromString(content);
    protobuf::TextFormat::Parser parser;
    parser.AllowUnknownField(true);  // Our schema has only what is drawn.
    parser.SetRecursionLimit(kMaxNesting);
    error.text.clear();
    parser.RecordErrorsTo(&error);
    return parser.ParseFromString(content, &message);
  });
  if (graph) return std::move(*graph);
  throw Unreadable(error.text.empty()
                       ? "the file holds no graph; expected a GraphDef, MetaGraphDef or SavedModel, as .pb or .pbtxt"
                       : "the file is not a graph in text format; " + error.text);
}

}  // namespace runboard::graphs
