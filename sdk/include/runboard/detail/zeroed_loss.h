// Transformers logs a NaN training loss as 0, which must not pass for a result.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runboard/data.h"

namespace runboard::detail {

// A loss that is learning gets below this before it reaches 0.
inline constexpr double kLeastLossBeforeZero = 0.05;

// How many points come before the zeros that stand for NaN. It is the series' size if there are none.
[[nodiscard]] inline std::uint64_t count_before_zeroed(const Series& series) {
  const auto size = series.size();
  const bool is_training_loss = series.tag() == "train/loss" || series.tag() == "loss";
  if (!is_training_loss || size == 0 || series.at(size - 1).value != 0) return size;

  const auto are_zeros_from = [&](std::uint64_t first) {
    const auto extremes = series.points({.first = first, .bucket_steps = std::uint64_t{1} << 63U});
    return std::ranges::all_of(extremes, [](const Point& point) { return point.value == 0; });
  };
  std::uint64_t low = 0;
  for (std::uint64_t high = size - 1; low < high;) {
    const auto middle = low + ((high - low) / 2);
    if (are_zeros_from(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  // The last value before the zeros may be a mean with some of them, so the one before it counts too.
  const auto first = low - std::min<std::uint64_t>(low, 2);
  const auto before = series.points({.first = first, .count = low - first});
  const bool has_dropped =
      std::ranges::any_of(before, [](const Point& point) { return point.value >= kLeastLossBeforeZero; });
  return has_dropped ? low : size;
}

}  // namespace runboard::detail
