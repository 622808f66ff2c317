// Merging stretches of entries by step. Where they do not overlap, their blocks are shared and not read.
#pragma once

#include <span>

#include "host/store/column.h"

namespace runboard::host {

// `stretches` are in the order of writing, and the steps of none descend. Of the entries at one step, the last goes to
// `line`, and the others go to `repeats` in their order. The two may be one builder.
void merge_by_step(std::span<const Column> stretches, ColumnBuilder& line, ColumnBuilder& repeats);

}  // namespace runboard::host
