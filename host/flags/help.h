// The texts that describe flags to the user.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "host/flags/flag_values.h"

namespace runboard::host {

// The flags of the host, or of one plugin.
struct FlagGroup {
  std::string owner;
  std::span<const FlagSpec> flags;
};

// A command that a plugin offers.
struct CommandHelp {
  std::string_view plugin;
  std::string_view name;
  std::string_view help;
  std::span<const FlagSpec> flags;
  bool is_program = false;
  bool follows = false;
};

[[nodiscard]] std::string help_text(std::span<const FlagGroup> groups, std::span<const CommandHelp> commands = {});

// A flags file that has the same effect as `settings`, wherever it is saved. The host's group comes first.
// Throws StartupError if a value is wrong.
[[nodiscard]] std::string effective_flags_text(std::span<const FlagGroup> groups, std::span<const Setting> settings);

}  // namespace runboard::host
