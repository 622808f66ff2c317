// Tensors as JSON.
#pragma once

#include "runboard/json.h"
#include "tensors/slicing.h"
#include "tensors/value.h"

namespace runboard::debugger {

// As nested lists. The value must be readable.
void write_list(Json& json, const Value& value, const Slice& slice);

// "dtype", "shape", and for a very small tensor "values".
void write_outline(Json& json, const Value& value);

}  // namespace runboard::debugger
