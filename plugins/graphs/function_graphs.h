// One export may hold the graphs of several traced functions, whose names collide.
#pragma once

#include "runboard/proto/graph.pb.h"
#include "runboard/proto/run_metadata.pb.h"

namespace runboard::graphs {

// With several graphs, the Nth one's nodes get the scope graph_N/ and its library's functions the prefix graph_N_, as
// in TensorBoard. Every input, colocation and call is renamed with them. A single graph keeps its names.
[[nodiscard]] proto::Graph merge_function_graphs(proto::RunMetadata metadata);

}  // namespace runboard::graphs
