// Graphs as TensorBoard's routes send them. Optional: link runboard::graph_def.
#pragma once

#include <google/protobuf/message.h>

#include "runboard/http.h"

namespace runboard::graph {

// In protobuf's text format.
[[nodiscard]] Response as_text(const google::protobuf::Message& message);

}  // namespace runboard::graph
