// Gives plugins runboard_results, on the cache.
#pragma once

#include "runboard/abi.h"

namespace runboard::host {

[[nodiscard]] const runboard_results& results_table();

}  // namespace runboard::host
