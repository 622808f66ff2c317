#include "median_search.h"

#include <algorithm>
#include <optional>
#include <queue>

#include "runboard/spread.h"

namespace runboard::scalar_chart {
namespace {

// Of the run's values times `sign`. NaN if it has none in the range. Infinite if it has some only in a part: whether it
// counts or not, the median is then no higher than with this.
double maximum_in(const Window& window, double from, double to, double sign) {
  double highest = -HUGE_VAL;
  bool has_gap = false;
  const auto include = [&](double value) {
    if (std::isfinite(value)) {
      highest = std::max(highest, sign * value);
    } else {
      has_gap = true;
    }
  };
  include(window.at(from));
  if (from < to) {
    include(window.at(to));
    auto place = std::ranges::lower_bound(window.around, from, {}, &Place::x);
    for (; place != window.around.end() && place->x <= to; ++place) include(place->y);
  }
  if (highest == -HUGE_VAL) return NAN;
  return has_gap ? HUGE_VAL : highest;
}

struct Candidates {
  // Among equal bounds the shortest range leads, so that a flat line is not searched in breadth.
  bool operator<(const Candidates& other) const {
    return bound != other.bound ? bound < other.bound : xs.size() > other.xs.size();
  }

  double bound;
  std::span<const double> xs;
};

std::optional<double> x_of_highest_median(std::span<const Window> windows, std::span<const double> all, double sign) {
  std::priority_queue<Candidates> ranges;
  std::vector<double> maxima;
  const auto add = [&](std::span<const double> xs) {
    maxima.clear();
    for (const Window& window : windows) {
      const double maximum = maximum_in(window, xs.front(), xs.back(), sign);
      if (!std::isnan(maximum)) maxima.push_back(maximum);
    }
    if (!maxima.empty()) ranges.push({.bound = median_of(maxima), .xs = xs});
  };
  add(all);
  while (!ranges.empty()) {
    const auto xs = ranges.top().xs;
    if (xs.size() == 1) return xs.front();
    ranges.pop();
    add(xs.first(xs.size() / 2));
    add(xs.subspan(xs.size() / 2));
  }
  return std::nullopt;
}

}  // namespace

std::vector<double> xs_of_extreme_medians(std::span<const Window> windows, std::span<const double> xs) {
  std::vector<double> found;
  for (const double sign : {-1.0, 1.0}) {
    if (const auto x = x_of_highest_median(windows, xs, sign)) found.push_back(*x);
  }
  return found;
}

}  // namespace runboard::scalar_chart
