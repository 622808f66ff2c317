// Scripts that let a shell complete runboard's commands and flags.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "host/flags/help.h"

namespace runboard::host {

// Throws StartupError for a shell other than bash, zsh and fish.
[[nodiscard]] std::string completion_script(std::string_view shell, std::span<const FlagGroup> groups,
                                            std::span<const CommandHelp> commands);

}  // namespace runboard::host
