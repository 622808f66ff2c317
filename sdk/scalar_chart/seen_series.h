// A series as it was when something was worked out from it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runboard/data.h"

namespace runboard::scalar_chart {

// Fewer points are worked through about as soon as a kept result is found.
inline constexpr std::uint64_t kPointsWorthKeeping = 16'384;

struct SeenSeries {
  [[nodiscard]] static SeenSeries of(const Series& series) {
    return {.version = series.version(), .epoch = series.epoch(), .size = series.size()};
  }

  // How many of its first points are sure to be the same now.
  [[nodiscard]] std::uint64_t unchanged_in(const Series& now) const {
    return std::min(size, epoch == now.epoch() ? now.size() : now.unchanged_since(version));
  }

  std::uint64_t version = 0;
  std::uint64_t epoch = 0;
  std::uint64_t size = 0;
};

}  // namespace runboard::scalar_chart
