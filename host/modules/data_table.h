// The host's side of runboard.data/1 and runboard.attempts/1: the store, as plugins see it.
#pragma once

#include "runboard/abi.h"

namespace runboard::host {

[[nodiscard]] const runboard_data& data_table();
[[nodiscard]] const runboard_attempts& attempts_table();

}  // namespace runboard::host
