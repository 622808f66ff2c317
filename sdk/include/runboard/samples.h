// The points of a series one at a time, and thinning for --samples_per_plugin, which applies only to the routes that
// imitate TensorBoard's.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "runboard/data.h"
#include "runboard/generator.h"

namespace runboard {

inline constexpr std::uint64_t kPointsPerRead = 1024;

// At most `limit` current points, evenly spread, the last one always among them. A limit of 0 means all.
[[nodiscard]] inline Generator<Point> samples_of(Series series, std::uint64_t limit = 0) {
  const auto size = series.size();
  if (limit == 0 || limit > size) limit = size;
  if (limit == 1) {
    co_yield series.at(size - 1);
    co_return;
  }
  // As in Bresenham's line: each point earns limit - 1, and a sample costs size - 1.
  std::uint64_t credit = size - 1;
  for (std::uint64_t first = 0; first < size; first += kPointsPerRead) {
    for (const Point& point : series.points({.first = first, .count = kPointsPerRead})) {
      if (credit >= size - 1) {
        credit -= size - 1;
        co_yield point;
      }
      credit += limit - 1;
    }
  }
}

void for_each_sample(const Series& series, std::uint64_t limit, const auto& visit) {
  for (auto samples = samples_of(series, limit); const auto point = samples.next();) visit(*point);
}

// Every point of one attempt's series, in the order of writing, with kCurrent, kRepeated or kSuperseded.
[[nodiscard]] inline Generator<std::pair<Point, Points>> points_with_roles(Series series) {
  std::vector<std::pair<Point, Points>> read;
  for (std::uint64_t first = 0, size = series.total_count(); first < size; first += kPointsPerRead) {
    read.clear();
    series.for_each_with_role([&](const Point& point, Points role) { read.emplace_back(point, role); }, first,
                              kPointsPerRead);
    for (const auto& each : read) co_yield each;
  }
}

}  // namespace runboard
