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

// Names one logged graph.
struct GraphName {
  std::string_view run;
  std::optional<std::string_view> tag{};  // None for the run's own graph.
  bool is_conceptual = false;
  std::optional<std::uint64_t> entry{};  // Among all that were written under that name, from 0. By default the last.
};

// These throw NotFound or Unreadable.
[[nodiscard]] Series series_of_graph(const Snapshot& snapshot, const GraphName& name);
[[nodiscard]] proto::Graph read_graph(const Snapshot& snapshot, const GraphName& name, LayerDetail detail);
// Those that were written last.
[[nodiscard]] proto::RunMetadata read_step_stats(const Snapshot& snapshot, std::string_view run, std::string_view tag);

}  // namespace runboard::graphs
