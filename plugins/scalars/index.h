// The cards of the Scalars tab: each tag with what its name means, and the family that it belongs to.
#pragma once

#include "runboard/data.h"
#include "runboard/json.h"

namespace runboard::scalars {

[[nodiscard]] Json answer_index(const Snapshot& snapshot);

}  // namespace runboard::scalars
