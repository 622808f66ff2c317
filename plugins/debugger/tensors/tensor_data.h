// The route tensor_data: stored values, sliced, as lists, pictures or health pills.
#pragma once

#include "runboard/http.h"
#include "tensors/tensor_store.h"

namespace runboard::debugger {

[[nodiscard]] Response tensor_data(const TensorStore& store, const Request& request);

}  // namespace runboard::debugger
