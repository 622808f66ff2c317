// Fetches a tensor that the store knows only by reference. Any thread may call it.
#pragma once

#include "host/store/series.h"
#include "runboard/tensor.h"

namespace runboard::host {

// Reads and verifies the entry's record. A value in a legacy form comes back as TensorFlow 2 would have written it.
// Throws OutOfReach if the file cannot be read, and std::runtime_error if the record is gone or malformed.
[[nodiscard]] Tensor load_tensor(const ListedSeries& series, const Entry& entry);

}  // namespace runboard::host
