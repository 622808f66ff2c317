// Reduces a series to the rows that a chart of some width needs. Smoothing runs over all points first, and every
// bucket keeps its extremes, so a spike shows at any zoom.
#pragma once

#include <cstdint>
#include <vector>

#include "view.h"

namespace runboard::scalar_chart {

struct Row {
  std::uint64_t index;
  std::int64_t step;
  double wall_time;
  double value;
  double smoothed;
  double x;
};

// By step, with the nearest point beyond each end of the range, so that the line reaches the chart's edges.
[[nodiscard]] std::vector<Row> current_line(Placed& placed, const ChartView& view);

// The points that a restart superseded, unsmoothed.
[[nodiscard]] std::vector<Row> superseded_line(Placed& placed, const Restart& restart, ChartView view);

}  // namespace runboard::scalar_chart
