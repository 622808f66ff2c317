// Finds and reads the graphs in the logs, in each of the forms that frameworks write them in.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>

#include "keras_graph.h"
#include "runboard/data.h"
#include "runboard/proto/graph.pb.h"
#include "runboard/proto/run_metadata.pb.h"

namespace runboard::graphs {

// The plugin names of the summaries, and what each holds.
inline constexpr const char* kRunGraphs = "graphs";                         // A GraphDef or MetaGraphDef, with no tag.
inline constexpr const char* kTracedGraphs = "graph_run_metadata_graph";    // RunMetadata with functions' graphs,
inline constexpr const char* kStepStats = "graph_tagged_run_metadata";      // with step stats,
inline constexpr const char* kTracedGraphsAndStats = "graph_run_metadata";  // or with both.
inline constexpr const char* kKerasModels = "graph_keras_model";            // A model's configuration, as JSON.
inline constexpr std::array kSummaryTypes{kRunGraphs, kTracedGraphs, kStepStats, kTracedGraphsAndStats, kKerasModels};

struct TagContents {
  bool has_op_graph = false;
  bool has_conceptual_graph = false;
  bool has_step_stats = false;
};

struct RunContents {
  bool has_run_graph = false;
  std::map<std::string_view, TagContents> tags;
};

// By run. The names point into the snapshot.
[[nodiscard]] std::map<std::string_view, RunContents> list_graphs(const Snapshot& snapshot);

// Moves when any graph of the run does.
[[nodiscard]] std::uint64_t graphs_version(const Snapshot& snapshot, std::string_view run);

// These give what was written last, and throw NotFound or Unreadable. No tag means the run's own graph.
[[nodiscard]] proto::Graph read_op_graph(const Snapshot& snapshot, std::string_view run,
                                         std::optional<std::string_view> tag);
[[nodiscard]] proto::Graph read_conceptual_graph(const Snapshot& snapshot, std::string_view run, std::string_view tag,
                                                 LayerDetail detail);
[[nodiscard]] proto::RunMetadata read_step_stats(const Snapshot& snapshot, std::string_view run, std::string_view tag);

}  // namespace runboard::graphs
