// Attributes and shapes, as a person reads them.
#pragma once

#include <string>

#include "runboard/proto/graph.pb.h"

namespace runboard::graph {

// Such as "32×?×8", "scalar" or "?".
[[nodiscard]] std::string shape_text(const proto::Shape& shape);

// Long strings, lists and tensors are cut short.
[[nodiscard]] std::string attribute_text(const proto::AttributeValue& value);

}  // namespace runboard::graph
