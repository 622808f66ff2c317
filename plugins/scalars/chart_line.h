// Reduces a series to the rows that a chart of some width needs. Smoothing runs over all points first, and every
// bucket keeps its extremes, so a spike shows at any zoom.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runboard/data.h"

namespace runboard::scalars {

enum class Axis : std::uint8_t { kStep, kRelative, kWall };

struct Interval {
  double low;
  double high;
};

struct ChartView {
  Axis axis = Axis::kStep;
  std::optional<Interval> range{};  // In the axis's unit. Without one, each line gets all the buckets.
  std::uint32_t width = 1;          // The most buckets.
  double smoothing = 0;             // The weight of the past in an exponential moving average, below 1.
};

struct Row {
  std::uint64_t index;
  std::int64_t step;
  double wall_time;
  double value;
  double smoothed;
};

// The wall time from which the relative axis counts: that of the first point.
[[nodiscard]] double origin_of(const Series& series);

// By step, with the nearest point beyond each end of the range, so that the line reaches the chart's edges.
[[nodiscard]] std::vector<Row> current_line(const Series& series, const ChartView& view);

// The points that a restart superseded, unsmoothed.
[[nodiscard]] std::vector<Row> superseded_line(const Series& series, const Restart& restart, ChartView view);

}  // namespace runboard::scalars
