// The tables through which plugins reach the process, and each other.
#pragma once

#include "runboard/abi.h"

namespace runboard::host {

[[nodiscard]] const runboard_process& process_table();
[[nodiscard]] const runboard_annotations& annotations_table();

}  // namespace runboard::host
