// The middle and the spread of a few numbers, such as the results of one configuration's seeds.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace runboard {

// Each takes finite numbers, at least one.

[[nodiscard]] inline double mean_of(std::span<const double> values) {
  // Measured from the first, so that equal values give exactly themselves.
  double sum = 0;
  for (const double value : values) sum += value - values.front();
  return values.front() + (sum / static_cast<double>(values.size()));
}

// Reorders them.
[[nodiscard]] inline double median_of(std::span<double> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return values.size() % 2 == 1 ? *middle : (*middle / 2) + (*std::max_element(values.begin(), middle) / 2);
}

// The sample standard deviation, which is NaN for one value.
[[nodiscard]] inline double deviation_of(std::span<const double> values) {
  if (values.size() < 2) return std::numeric_limits<double>::quiet_NaN();
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return std::sqrt(sum / static_cast<double>(values.size() - 1));
}

}  // namespace runboard
