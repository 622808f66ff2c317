// A logged histogram, whichever framework wrote it.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "runboard/shaped.h"

namespace runboard {

inline constexpr const char* kHistogramType = "histograms";

struct Bin {
  double left;
  double right;
  double count;
};

// The bins as they were stored. Throws if the tensor is no histogram.
[[nodiscard]] inline std::vector<Bin> load_bins(const Series& series, const Point& point) {
  const auto numbers = Shaped{"a histogram", Shaped::Of::kNumbers, {kAnySize, 3}}.load(series, point).numbers();
  std::vector<Bin> bins;
  bins.reserve(numbers.size() / 3);
  for (std::size_t at = 0; at < numbers.size(); at += 3)
    bins.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
  return bins;
}

// The bins that hold something. Throws if one has no place on an axis, as when the values had gone NaN.
[[nodiscard]] inline std::vector<Bin> load_filled_bins(const Series& series, const Point& point) {
  auto bins = load_bins(series, point);
  std::erase_if(bins, [](const Bin& bin) { return bin.count == 0; });
  for (Bin& bin : bins) {
    if (!std::isfinite(bin.left) || !std::isfinite(bin.right) || !std::isfinite(bin.count) || bin.count < 0) {
      throw std::runtime_error("the histogram of step " + std::to_string(point.step) +
                               " has an edge or a count that is NaN, infinite or impossible");
    }
    // The outer edges were measured apart from the others, and may be off by a rounding.
    bin.right = std::max(bin.left, bin.right);
  }
  std::ranges::stable_sort(bins, {}, &Bin::left);
  return bins;
}

[[nodiscard]] inline double total_count(std::span<const Bin> bins) {
  double total = 0;
  for (const Bin& bin : bins) total += bin.count;
  return total;
}

// The value below which `share` of the count lies, if each bin is filled evenly. 0 if there are no bins.
[[nodiscard]] inline double quantile(std::span<const Bin> bins, double share) {
  double wanted = share * total_count(bins);
  for (const Bin& bin : bins) {
    if (bin.count > wanted && share < 1) return std::lerp(bin.left, bin.right, wanted / bin.count);
    wanted -= bin.count;
  }
  return bins.empty() ? 0 : bins.back().right;
}

}  // namespace runboard
