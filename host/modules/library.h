// Loads a shared library into this process, for good: unloading is where libraries such as protobuf crash.
#pragma once

#include <filesystem>

#include "host/modules/refusal.h"
#include "runboard/abi.h"

namespace runboard::host {

// Returns what the module's entry point returns. Throws Refusal.
[[nodiscard]] const runboard_plugin* load_library(const std::filesystem::path& path);

}  // namespace runboard::host
