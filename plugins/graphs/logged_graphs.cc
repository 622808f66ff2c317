#include "logged_graphs.h"

#include <initializer_list>
#include <string>
#include <utility>

#include "function_graphs.h"
#include "unreadable.h"

namespace runboard::graphs {
namespace {

// The tags that the host gives to events that have none.
constexpr std::string_view kGraphTag = "__run_graph__";
constexpr std::string_view kMetaGraphTag = "__run_meta_graph__";

std::optional<Series> find_any(const Snapshot& snapshot, std::initializer_list<const char*> types, std::string_view run,
                               std::string_view tag) {
  for (const char* type : types) {
    if (auto series = snapshot.find(type, run, tag)) return series;
  }
  return std::nullopt;
}

// Not the last current point: TensorFlow 1 writes its graph at step 0, and then a START that supersedes that step.
std::string last_blob(const Series& series) {
  try {
    Tensor tensor = series.load(series.points({.points = Points::kWritten}).back());
    if (tensor.strings.size() != 1)
      throw std::runtime_error("the summary " + in_quotes(series.tag()) + " does not hold one string");
    return std::move(tensor.strings.front());
  } catch (const std::runtime_error& error) {
    throw Unreadable(error.what());
  }
}

template <typename Message>
Message parse_last(const Series& series, const std::string& format) {
  const auto bytes = last_blob(series);
  Message message;
  if (message.ParseFromString(bytes)) return message;
  throw Unreadable("the " + std::to_string(bytes.size()) + " bytes that the run " + in_quotes(series.run()) +
                   " logged as a " + format +
                   " are not one: they are cut short, nested over 100 deep, or of another format");
}

NotFound missing(std::string_view run, const std::string& what) {
  return NotFound("the run " + in_quotes(run) + " has no " + what);
}

}  // namespace

std::map<std::string_view, RunContents> list_graphs(const Snapshot& snapshot) {
  std::map<std::string_view, RunContents> runs;
  const auto mark = [&](const char* type, bool TagContents::* content) {
    for (const Series& series : snapshot.series({.plugin = type}))
      runs[series.run()].tags[series.tag()].*content = true;
  };
  mark(kTracedGraphs, &TagContents::has_op_graph);
  mark(kTracedGraphsAndStats, &TagContents::has_op_graph);
  mark(kTracedGraphsAndStats, &TagContents::has_step_stats);
  mark(kStepStats, &TagContents::has_step_stats);
  mark(kKerasModels, &TagContents::has_conceptual_graph);
  for (const auto tag : {kGraphTag, kMetaGraphTag}) {
    for (const Series& series : snapshot.series({.plugin = kRunGraphs, .tag = tag}))
      runs[series.run()].has_run_graph = true;
  }
  return runs;
}

std::uint64_t graphs_version(const Snapshot& snapshot, std::string_view run) {
  std::uint64_t version = 0;
  for (const char* type : kSummaryTypes) {
    for (const Series& series : snapshot.series({.plugin = type, .run = run})) version += series.version();
  }
  return version;
}

proto::Graph read_op_graph(const Snapshot& snapshot, std::string_view run, std::optional<std::string_view> tag) {
  if (tag) {
    const auto series = find_any(snapshot, {kTracedGraphsAndStats, kTracedGraphs}, run, *tag);
    if (!series) throw missing(run, "op graph with the tag " + in_quotes(*tag));
    return merge_function_graphs(parse_last<proto::RunMetadata>(*series, "RunMetadata"));
  }
  if (const auto series = snapshot.find(kRunGraphs, run, kGraphTag))
    return parse_last<proto::Graph>(*series, "GraphDef");
  if (const auto series = snapshot.find(kRunGraphs, run, kMetaGraphTag)) {
    return std::move(*parse_last<proto::MetaGraph>(*series, "MetaGraphDef").mutable_graph_def());
  }
  throw missing(run, "graph");
}

proto::Graph read_conceptual_graph(const Snapshot& snapshot, std::string_view run, std::string_view tag,
                                   LayerDetail detail) {
  const auto series = snapshot.find(kKerasModels, run, tag);
  if (!series) throw missing(run, "Keras model with the tag " + in_quotes(tag));
  return keras_graph(last_blob(*series), detail);
}

proto::RunMetadata read_step_stats(const Snapshot& snapshot, std::string_view run, std::string_view tag) {
  const auto series = find_any(snapshot, {kStepStats, kTracedGraphsAndStats}, run, tag);
  if (!series) throw missing(run, "run metadata with the tag " + in_quotes(tag));
  return parse_last<proto::RunMetadata>(*series, "RunMetadata");
}

}  // namespace runboard::graphs
