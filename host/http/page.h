// Serves the files of the page, which are embedded in the host and in each plugin.
#pragma once

#include <span>
#include <string_view>

#include "runboard/abi.h"
#include "runboard/http.h"

namespace runboard::host {

[[nodiscard]] std::span<const runboard_asset> shell_assets();

// Throws NotFound.
[[nodiscard]] Response asset(std::span<const runboard_asset> assets, std::string_view path);

// The shell's document, under a policy that lets nothing run but our own scripts.
[[nodiscard]] Response index_page();

}  // namespace runboard::host
