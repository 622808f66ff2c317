// The conceptual graph of a Keras 2 or 3 model: a node for each layer, named MODEL/LAYER, and a scope for each model.
#pragma once

#include <string_view>

#include "runboard/proto/graph.pb.h"

namespace runboard::graphs {

// `json` is what model.to_json() gives. A layer that is called several times is one node with the inputs of all its
// calls. Throws Unreadable.
[[nodiscard]] proto::Graph keras_graph(std::string_view json);

}  // namespace runboard::graphs
