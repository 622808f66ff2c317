// Thinning for --samples_per_plugin, which applies only to the routes that imitate TensorBoard's.
#pragma once

#include <cstdint>

#include "runboard/data.h"

namespace runboard {

// Visits at most `limit` current points, evenly spread, the last one always among them. A limit of 0 means all.
void for_each_sample(const Series& series, std::uint64_t limit, const auto& visit) {
  const auto size = series.size();
  if (limit == 0 || limit >= size) return series.for_each({}, visit);
  if (limit == 1) return visit(series.at(size - 1));
  // As in Bresenham's line: each point earns limit - 1, and a visit costs size - 1.
  std::uint64_t credit = size - 1;
  series.for_each({}, [&](const Point& point) {
    if (credit >= size - 1) {
      credit -= size - 1;
      visit(point);
    }
    credit += limit - 1;
  });
}

}  // namespace runboard
