// The order in which a run's files were written.
#pragma once

#include <span>
#include <vector>

#include "host/store/file_contents.h"

namespace runboard::host {

// Takes them in name order. They go by the time of their first events, unless their steps show that a clock was behind.
[[nodiscard]] std::vector<FileRef> in_order_of_writing(std::span<const FileRef> files);

}  // namespace runboard::host
