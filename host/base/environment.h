// Where things are for this user and this installation.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "runboard/detail/environment.h"

namespace runboard::host {

// Expands a leading ~ or ~USER, which a shell leaves alone in --flag=~/x. All else is literal.
[[nodiscard]] std::string expand_home(std::string_view path);

// $variable/runboard, or else ~/fallback/runboard. Nothing for a user without a home.
[[nodiscard]] std::optional<std::filesystem::path> user_directory(const char* variable, std::string_view fallback);

// The folder above the program's bin/. An installation can be moved, so this is not compiled in.
[[nodiscard]] std::filesystem::path installation_prefix();

[[nodiscard]] std::string_view version();

}  // namespace runboard::host
