// NaN and the infinities, and whether they passed.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runboard/data.h"

namespace runboard::health {

// Takes every point of a main line, by ascending step.
struct NonfiniteDetector {
  void add(const Point& point);

  std::optional<Point> first;
  std::optional<Point> since;  // The series has not been finite from there on.
  std::uint64_t points_since = 0;
  std::uint64_t longest_passed = 0;
  bool has_been_finite = false;
};

struct Nonfinite {
  const Series* series;
  Point point;
  Points role = Points::kCurrent;
  bool has_recovered = false;
  bool is_lasting = false;
};

// Appends those of one series. `trains` says that some loss of the attempt ends at a real value.
void add_nonfinite(const Series& series, const NonfiniteDetector& detector, bool trains, std::vector<Nonfinite>& all);

// Sorts them by which went bad first.
void sort_by_onset(std::vector<Nonfinite>& all);

}  // namespace runboard::health
