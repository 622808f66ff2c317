// Fetches a tensor that the store knows only by reference. Any thread may call it.
#pragma once

#include "host/store/run.h"
#include "runboard/tensor.h"

namespace runboard::host {

// Reads and verifies the entry's record. A value in a legacy form comes back as TensorFlow 2 would have written it.
// Throws an exception that names the file and the cause if the record is gone or the tensor is malformed.
[[nodiscard]] Tensor load_tensor(const StoredSeries& series, const Entry& entry);

}  // namespace runboard::host
