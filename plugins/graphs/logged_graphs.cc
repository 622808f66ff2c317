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

// A graph's step says nothing, so they go by the order of writing.
std::string load_blob(const Series& series, std::optional<std::uint64_t> entry) {
  const auto points = series.points({.points = Points::kWritten});
  if (entry >= points.size()) throw NotFound("that graph was written only " + std::to_string(points.size()) + " times");
  try {
    Tensor tensor = series.load(points[entry.value_or(points.size() - 1)]);
    if (tensor.strings.size() != 1)
      throw std::runtime_error("the summary " + in_quotes(series.tag()) + " does not hold one string");
    return std::move(tensor.strings.front());
  } catch (const std::runtime_error& error) {
    throw Unreadable(error.what());
  }
}

template <typename Message>
Message parse_blob(const Series& series, std::optional<std::uint64_t> entry, const std::string& format) {
  const auto bytes = load_blob(series, entry);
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

Series series_of_graph(const Snapshot& snapshot, const GraphName& name) {
  if (!name.tag) {
    for (const auto tag : {kGraphTag, kMetaGraphTag}) {
      if (const auto series = snapshot.find(kRunGraphs, name.run, tag)) return *series;
    }
    throw missing(name.run, "graph");
  }
  const auto series = name.is_conceptual
                          ? snapshot.find(kKerasModels, name.run, *name.tag)
                          : find_any(snapshot, {kTracedGraphsAndStats, kTracedGraphs}, name.run, *name.tag);
  if (series) return *series;
  throw missing(name.run,
                (name.is_conceptual ? "Keras model with the tag " : "op graph with the tag ") + in_quotes(*name.tag));
}

proto::Graph read_graph(const Snapshot& snapshot, const GraphName& name, LayerDetail detail) {
  const Series series = series_of_graph(snapshot, name);
  if (series.plugin() == kKerasModels) return keras_graph(load_blob(series, name.entry), detail);
  if (name.tag) return merge_function_graphs(parse_blob<proto::RunMetadata>(series, name.entry, "RunMetadata"));
  if (series.tag() == kGraphTag) return parse_blob<proto::Graph>(series, name.entry, "GraphDef");
  return std::move(*parse_blob<proto::MetaGraph>(series, name.entry, "MetaGraphDef").mutable_graph_def());
}

proto::RunMetadata read_step_stats(const Snapshot& snapshot, std::string_view run, std::string_view tag) {
  const auto series = find_any(snapshot, {kStepStats, kTracedGraphsAndStats}, run, tag);
  if (!series) throw missing(run, "run metadata with the tag " + in_quotes(tag));
  return parse_blob<proto::RunMetadata>(*series, std::nullopt, "RunMetadata");
}

}  // namespace runboard::graphs
