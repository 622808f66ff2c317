// Reduces a series to the rows that a chart of some width needs. Smoothing runs over all points first, and every
// bin keeps its extremes, so a spike shows at any zoom.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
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
[[nodiscard]] std::vector<Row> current_line(SeriesOnAxis& plotted, const ChartView& view);

// What current_line() will read, unless that is too much to hold.
[[nodiscard]] std::optional<Selection> selection_of_line(const Series& series, const ChartView& view);

// The points of a series that are not on its main line. Along the order of writing there are none: that line has all.
class OtherPoints {
 public:
  // `line` is the current one, whose bins these share.
  OtherPoints(SeriesOnAxis& plotted, const ChartView& view, std::span<const Row> line);

  [[nodiscard]] double bin_width() const { return bin_width_; }

  // What a restart abandoned, smoothed as if the line had gone on that way.
  [[nodiscard]] std::vector<Row> abandoned_line(const Restart& restart) const;

  // The repeats, and the first so many abandoned points, which get no line of their own.
  [[nodiscard]] std::vector<Row> spread(std::uint64_t abandoned_count) const;

 private:
  [[nodiscard]] std::vector<Row> reduced(Selection selection, Smoother smoother) const;

  SeriesOnAxis* plotted_;
  ChartView view_;
  double bin_width_;
};

}  // namespace runboard::scalar_chart
