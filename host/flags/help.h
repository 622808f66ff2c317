// The texts that describe flags to the user.
#pragma once

#include <span>
#include <string>

#include "host/flags/flag_values.h"

namespace runboard::host {

// The flags of the host, or of one plugin.
struct FlagGroup {
  std::string title;
  std::span<const FlagSpec> flags;
};

[[nodiscard]] std::string help_text(std::span<const FlagGroup> groups);

}  // namespace runboard::host
