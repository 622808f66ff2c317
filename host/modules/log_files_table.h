// Gives plugins runboard_log_files.
#pragma once

#include "runboard/abi.h"

namespace runboard::host {

[[nodiscard]] const runboard_log_files& log_files_table();

}  // namespace runboard::host
