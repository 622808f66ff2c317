// Runs that fell silent while their siblings went on.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "checkup.h"

namespace runboard::health {

struct Runner {
  const Attempt* attempt;
  const Progress* progress;
};

// `now` is in seconds since 1970.
[[nodiscard]] std::vector<std::pair<const Attempt*, Finding>> find_stalls(std::span<const Runner> runners, double now);

}  // namespace runboard::health
