// Reduces a column to the Landmarks of its bins, at a cost by the bin and not by the entry.
#pragma once

#include <cstdint>
#include <functional>

#include "host/store/column.h"

namespace runboard::host {

// Visits the Landmarks of each bin of `bin_steps` steps, for as long as `visit` returns true. Steps must not
// descend.
void for_each_landmark(const Column& column, std::uint64_t bin_steps, const std::function<bool(const Entry&)>& visit);

}  // namespace runboard::host
