// What a chart asks for, and where that puts a series' points along the x axis.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/data.h"
#include "runboard/detail/id_ranges.h"
#include "runboard/http.h"

namespace runboard::scalar_chart {

enum class Axis : std::uint8_t { kStep, kRelative, kWall, kOrder, kTag };

struct Interval {
  double low;
  double high;
};

struct ChartView {
  // Throws BadRequest. One that is not drawn needs no width.
  static ChartView of(const Request& request, bool is_drawn = true);

  // A power of two, so that bins stay where they are while a line grows, and a refresh changes only the last one.
  // It is in the unit of place_of(), as `extent` is.
  [[nodiscard]] double bin_width(Interval extent) const;

  // Where x lies on the axis, which is what bins divide. A logarithmic one has all else at its left end.
  [[nodiscard]] double place_of(double x) const { return log_x ? std::log2(std::max(x, kLeastLogX)) : x; }
  [[nodiscard]] Interval place_of(Interval extent) const { return {place_of(extent.low), place_of(extent.high)}; }

  // The same for equal views.
  [[nodiscard]] std::string key() const;

  // Whether the page cannot work out x from a point's step and time.
  [[nodiscard]] bool sends_x() const { return axis == Axis::kOrder || axis == Axis::kTag; }

  Axis axis = Axis::kStep;
  std::string_view x_tag{};         // For Axis::kTag.
  std::optional<Interval> range{};  // In the axis's unit. Without one, each line gets all the bins.
  std::uint32_t width = 1;          // The most bins.
  double smoothing = 0;             // The weight of the past in an exponential moving average, below 1.
  bool log_x = false;

  static constexpr double kLeastLogX = 0x1p-10;
};

// The scalars of a tag in some attempts, by job. A few are found without a look at all the others.
[[nodiscard]] std::vector<Series> series_among(const Snapshot& snapshot, std::string_view tag,
                                               const IdRanges& attempts);

// An exponential moving average, divided by the weight gathered so far so that it does not start from zero.
class Smoother {
 public:
  explicit Smoother(double weight) : weight_(weight) {}

  // How many values back the past still shows in a float.
  [[nodiscard]] std::uint64_t memory() const {
    return weight_ == 0 ? 0 : static_cast<std::uint64_t>(std::ceil(std::log(0x1p-24) / std::log(weight_)));
  }

  double next(double value) {
    if (!std::isfinite(value)) return value;
    sum_ = (sum_ * weight_) + (value * (1 - weight_));
    gathered_ = (gathered_ * weight_) + (1 - weight_);
    return sum_ / gathered_;
  }

 private:
  double weight_;
  double sum_ = 0;
  double gathered_ = 0;
};

// One series along one axis. It is valid while the snapshot is.
class SeriesOnAxis {
 public:
  SeriesOnAxis(const Snapshot& snapshot, const Series& series, const ChartView& view);

  [[nodiscard]] const Series& series() const { return series_; }
  // Moves when the series does, or the one that is its axis.
  [[nodiscard]] std::uint64_t version() const;
  // The wall time from which the relative axis counts: that of the first point.
  [[nodiscard]] double origin() const { return origin_; }
  // The points that the axis shows: by order of writing, those off the main line too.
  [[nodiscard]] Selection all() const;

  // `index` counts the points of all(). Along a tag, x is that tag's value at the point's step, on the straight line
  // through its two nearest steps. It is NaN if the run lacks the tag.
  [[nodiscard]] double x_of(const Point& point, std::uint64_t index) {
    if (axis_ == Axis::kStep) return static_cast<double>(point.step);
    if (axis_ == Axis::kTag) return x_tag_at(point.step);
    if (axis_ == Axis::kOrder) return static_cast<double>(index);
    return axis_ == Axis::kRelative ? point.wall_time - origin_ : point.wall_time;
  }

 private:
  double x_tag_at(std::int64_t step);

  Series series_;
  Axis axis_;
  double origin_;
  std::optional<Series> x_series_;
  std::vector<Point> window_;  // Of the x series, about the step that was last asked for.
  std::uint64_t window_first_ = 0;
};

}  // namespace runboard::scalar_chart
