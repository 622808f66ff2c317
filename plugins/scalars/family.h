// One run's tags that differ by a number, such as grad_norm/layer_17, at a chart's resolution.
#pragma once

#include "runboard/data.h"
#include "runboard/http.h"

namespace runboard::scalars {

// docs/http-api.md describes it. Throws BadRequest.
[[nodiscard]] Json answer_family(const Snapshot& snapshot, const Request& request);

}  // namespace runboard::scalars
