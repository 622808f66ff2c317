// Has the engine reduce ranges of points to the landmarks of their bins, many ranges in one query.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "range_query.h"

namespace runboard::clickhouse {

struct BinnedRange {
  Range range;  // Its steps do not descend.
  std::uint64_t bin_steps = 0;
};

// By position. Throws OutOfReach if any points are missing.
[[nodiscard]] std::vector<std::vector<ListedPoint>> fetch_landmarks(Database& database,
                                                                    std::span<const BinnedRange> ranges);

// The same for points that are at hand.
[[nodiscard]] std::vector<ListedPoint> landmarks_of(std::span<const ListedPoint> points, std::uint64_t bin_steps);

}  // namespace runboard::clickhouse
