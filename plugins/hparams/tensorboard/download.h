// TensorBoard's table as a file.
#pragma once

#include <string_view>

#include "runboard/http.h"
#include "tensorboard/session_groups.h"

namespace runboard::hparams {

// The route `download_data`: the slice as "csv", "json" or "latex". `visible` has an entry for each column, or none.
[[nodiscard]] Response download(const SessionGroups& groups, std::string_view format, const json::Value& visible);

}  // namespace runboard::hparams
