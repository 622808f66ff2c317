// The conceptual graph of a Keras 2 or 3 model: a node for each layer, named MODEL/LAYER, and a scope for each model.
#pragma once

#include <cstdint>
#include <string_view>

#include "runboard/proto/graph.pb.h"

namespace runboard::graphs {

// TensorBoard's route gives a layer only its class and type. The viewer shows all its settings, such as `units`.
enum class LayerDetail : std::uint8_t { kClassOnly, kSettings };

// `json` is what model.to_json() gives. A layer that is called several times is one node with the inputs of all its
// calls. Throws Unreadable.
[[nodiscard]] proto::Graph keras_graph(std::string_view json, LayerDetail detail);

}  // namespace runboard::graphs
