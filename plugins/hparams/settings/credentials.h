// Configs hold passwords and tokens beside the learning rate. No route or command shows them.
#pragma once

#include <string_view>

#include "runboard/abi.h"
#include "settings/value.h"

namespace runboard::hparams {

inline constexpr std::string_view kMask = RUNBOARD_MASK;

// The value, unless its name or its form shows it to be a credential.
[[nodiscard]] Value masked(std::string_view name, Value value);

}  // namespace runboard::hparams
