// The entries of a step: all points that a series has there. A tag that is logged without steps has many, and so may
// one that several ranks log, or that a restart went back over.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "runboard/data.h"

namespace runboard {

struct StepEntry {
  Point point;
  Points role;
};

// In the order of writing. Where the series has other points than current ones, this reads all of it.
[[nodiscard]] inline std::vector<StepEntry> entries_at(const Series& series, std::int64_t step) {
  std::vector<StepEntry> entries;
  if (series.total_count() == series.size()) {
    if (const auto point = series.at_step(step)) entries.push_back({.point = *point, .role = Points::kCurrent});
    return entries;
  }
  series.for_each_with_role([&](const Point& point, Points role) {
    if (point.step == step) entries.push_back({.point = point, .role = role});
  });
  return entries;
}

// The one to show unless another is chosen: the current one, or else the last. There must be one.
[[nodiscard]] inline std::size_t usual_entry(const std::vector<StepEntry>& entries) {
  const auto current = std::ranges::find(entries, Points::kCurrent, &StepEntry::role);
  return current != entries.end() ? static_cast<std::size_t>(current - entries.begin()) : entries.size() - 1;
}

}  // namespace runboard
