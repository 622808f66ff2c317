#include "line.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <mutex>
#include <ranges>
#include <span>
#include <utility>

#include "runboard/detail/landmarks.h"
#include "runboard/recent.h"
#include "seen_series.h"

namespace runboard::scalar_chart {
namespace {

constexpr double kTwoTo63 = 9223372036854775808.0;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Keeps the rows that are Landmarks of the raw or of the smoothed values.
void keep_landmarks(std::vector<Row>& rows) {
  if (rows.size() <= 2) return;
  Landmarks raw;
  Landmarks smoothed;
  for (std::size_t position = 0; position < rows.size(); ++position) {
    raw.add(position, rows[position].value);
    smoothed.add(position, rows[position].smoothed);
  }
  std::array<std::uint64_t, 2 * Landmarks::kMost> positions{};
  std::size_t count = 0;
  const auto note = [&](std::uint64_t position) { positions[count++] = position; };
  raw.drain(note);
  smoothed.drain(note);
  const auto found = std::span(positions).first(count);
  std::ranges::sort(found);
  const auto distinct = found.size() - std::ranges::unique(found).size();
  for (std::size_t kept = 0; kept < distinct; ++kept) rows[kept] = rows[found[kept]];
  rows.resize(distinct);
}

// Takes rows at any x, since clocks go back, and needs memory for its bins only.
class Bins {
 public:
  Bins(Interval extent, double width)
      : extent_(extent),
        per_unit_(1 / width),
        first_(std::floor(extent.low * per_unit_)),
        bins_(as_index(std::floor(extent.high * per_unit_) - first_) + 1) {}

  void add(const Row& row, double x) {
    if (x < extent_.low) return below_.offer(extent_.low - x, row);
    if (x > extent_.high) return above_.offer(x - extent_.high, row);
    const double place = std::floor(x * per_unit_) - first_;
    auto& bin = bins_[std::min(as_index(place), bins_.size() - 1)];
    bin.push_back(row);
    if (bin.size() == kRowsBeforeReducing) keep_landmarks(bin);
  }

  std::vector<Row> rows() && {
    std::vector<Row> rows;
    if (below_.row) rows.push_back(*below_.row);
    for (auto& bin : bins_) {
      keep_landmarks(bin);
      rows.insert(rows.end(), bin.begin(), bin.end());
    }
    if (above_.row) rows.push_back(*above_.row);
    if (!std::ranges::is_sorted(rows, {}, &Row::index)) std::ranges::sort(rows, {}, &Row::index);
    return rows;
  }

 private:
  static constexpr double kMostBins = 1 << 16;
  static constexpr std::size_t kRowsBeforeReducing = 128;

  // Absurd times make NaN or infinity of a place.
  static std::size_t as_index(double place) {
    return place > 0 ? static_cast<std::size_t>(std::min(place, kMostBins)) : 0;
  }

  struct Neighbour {
    void offer(double new_distance, const Row& candidate) {
      if (new_distance > distance) return;
      distance = new_distance;
      row = candidate;
    }
    double distance = kInfinity;
    std::optional<Row> row;
  };

  Interval extent_;
  double per_unit_;
  double first_;
  std::vector<std::vector<Row>> bins_;
  Neighbour below_;
  Neighbour above_;
};

// `selection` must not be empty. Of current points, it must end within them.
Interval extent_of(SeriesOnAxis& plotted, const Selection& selection, Axis axis) {
  const Series& series = plotted.series();
  if (axis == Axis::kStep && selection.points == Points::kCurrent) {
    return {.low = plotted.x_of(series.at(selection.first), 0),
            .high = plotted.x_of(series.at(selection.first + selection.count - 1), 0)};
  }
  Interval extent{.low = kInfinity, .high = -kInfinity};
  std::uint64_t index = 0;
  series.for_each(selection, [&](const Point& point) {
    const double x = plotted.x_of(point, index++);
    if (std::isfinite(x)) extent = {.low = std::min(extent.low, x), .high = std::max(extent.high, x)};
  });
  return extent.low <= extent.high ? extent : Interval{.low = 0, .high = 0};
}

// The first row gets `index`.
std::vector<Row> scan(SeriesOnAxis& plotted, const Selection& selection, const ChartView& view, Bins bins,
                      Smoother& smoother, std::uint64_t index = 0) {
  plotted.series().for_each(selection, [&](const Point& point) {
    const Row row{.index = index,
                  .step = point.step,
                  .wall_time = point.wall_time,
                  .value = point.value,
                  .smoothed = smoother.next(point.value),
                  .x = plotted.x_of(point, index)};
    if (std::isfinite(row.x) || view.axis != Axis::kTag) bins.add(row, view.place_of(row.x));
    ++index;
  });
  return std::move(bins).rows();
}

std::vector<Row> scan(SeriesOnAxis& plotted, const Selection& selection, const ChartView& view) {
  const Interval extent = view.place_of(view.range ? *view.range : extent_of(plotted, selection, view.axis));
  Smoother smoother(view.smoothing);
  return scan(plotted, selection, view, Bins(extent, view.bin_width(extent)), smoother);
}

// The rows of a line's first points, from which a longer line goes on. Bins only ever merge as it grows, and the
// landmarks of a merged one are among those of its parts, so the result is that of a scan of all points.
class LineSoFar {
 public:
  // Of the first `count` current points.
  std::vector<Row> rows(SeriesOnAxis& plotted, std::uint64_t count, const ChartView& view) {
    const std::scoped_lock lock(mutex_);
    if (count <= done_.count || seen_.unchanged_in(plotted.series()) < done_.count) done_ = {};
    seen_ = SeenSeries::of(plotted.series());
    if (count >= done_.count + (2 * kOpenPoints)) done_ = advanced(plotted, count - kOpenPoints, view);
    return advanced(plotted, count, view).rows;
  }

 private:
  // Ranks that write side by side keep replacing the last points.
  static constexpr std::uint64_t kOpenPoints = 512;

  struct Progress {
    std::uint64_t count = 0;
    std::vector<Row> rows{};
    Smoother smoother{0};
    Interval extent{};
  };

  [[nodiscard]] Progress advanced(SeriesOnAxis& plotted, std::uint64_t count, const ChartView& view) const {
    const Selection added{.first = done_.count, .count = count - done_.count};
    Progress next{.count = count, .smoother = done_.count > 0 ? done_.smoother : Smoother(view.smoothing)};
    next.extent = view.range ? *view.range : extent_of(plotted, added, view.axis);
    if (done_.count > 0)
      next.extent = {std::min(next.extent.low, done_.extent.low), std::max(next.extent.high, done_.extent.high)};
    const Interval extent = view.place_of(next.extent);
    Bins bins(extent, view.bin_width(extent));
    for (const Row& row : done_.rows) bins.add(row, view.place_of(row.x));
    next.rows = scan(plotted, added, view, std::move(bins), next.smoother, added.first);
    return next;
  }

  std::mutex mutex_;
  SeenSeries seen_;
  Progress done_;
};

// A line that was asked for lately costs only its new points.
std::vector<Row> scan_first(SeriesOnAxis& plotted, std::uint64_t count, const ChartView& view) {
  constexpr std::size_t kKeptLines = 128;
  static Recent<LineSoFar> kept(kKeptLines);
  if (count < kPointsWorthKeeping) return scan(plotted, {.count = count}, view);
  const Series& series = plotted.series();
  const auto key = std::to_string(series.run_id()) + ' ' + view.key() + ' ' + std::string(series.tag());
  return kept.get(key, [] { return std::make_shared<LineSoFar>(); })->rows(plotted, count, view);
}

// The number of points whose step is less than `step`, which may be any number.
std::uint64_t count_before(const Series& series, double step) {
  if (step >= kTwoTo63) return series.size();
  return series.seek(static_cast<std::int64_t>(std::max(std::ceil(step), -kTwoTo63)));
}

// The points in the range of steps, and one more at each end.
Selection select_steps(const Series& series, const std::optional<Interval>& range) {
  if (!range) return {.count = series.size()};
  const auto first = std::max<std::uint64_t>(count_before(series, range->low), 1) - 1;
  const auto last = std::min(count_before(series, std::nextafter(range->high, kInfinity)) + 1, series.size());
  return {.first = first, .count = last - first};
}

// The same among the selected points, which have no `seek`.
Selection select_steps(const Series& series, Selection among, const std::optional<Interval>& range) {
  if (!range) return among;
  const auto count_while = [&](const auto& holds) {
    const auto places = std::views::iota(std::int64_t{0}, static_cast<std::int64_t>(among.count));
    const auto found = std::ranges::partition_point(places, [&](std::int64_t place) {
      return holds(static_cast<double>(series.at(among.first + static_cast<std::uint64_t>(place), among.points).step));
    });
    return static_cast<std::uint64_t>(found - places.begin());
  };
  const auto first = std::max<std::uint64_t>(count_while([&](double step) { return step < range->low; }), 1) - 1;
  const auto last = std::min(count_while([&](double step) { return step <= range->high; }) + 1, among.count);
  return {.points = among.points, .first = among.first + first, .count = last - first};
}

Selection in_bins(Selection selection, double bin_width) {
  selection.bucket_steps = static_cast<std::uint64_t>(std::min(bin_width, kTwoTo63));
  return selection;
}

bool needs_every_point(const ChartView& view) { return view.axis != Axis::kStep || view.smoothing > 0 || view.log_x; }

// The series must have current points.
Selection bins_in_view(const Series& series, const ChartView& view) {
  const auto step_at = [&](std::uint64_t index) { return static_cast<double>(series.at(index).step); };
  const Interval extent = view.range ? *view.range : Interval{.low = step_at(0), .high = step_at(series.size() - 1)};
  return in_bins(select_steps(series, view.range), view.bin_width(extent));
}

// The store answers for bins from its summaries, so this costs by the pixel and not by the point.
std::vector<Row> summarised(SeriesOnAxis& plotted, const Selection& selection) {
  std::vector<Row> rows;
  plotted.series().for_each(selection, [&](const Point& point) {
    rows.push_back({.index = rows.size(),
                    .step = point.step,
                    .wall_time = point.wall_time,
                    .value = point.value,
                    .smoothed = point.value,
                    .x = static_cast<double>(point.step)});
  });
  return rows;
}

}  // namespace

std::vector<Row> current_line(SeriesOnAxis& plotted, const ChartView& view) {
  if (plotted.all().count == 0) return {};
  if (view.sends_x()) return scan(plotted, plotted.all(), view);
  if (view.axis != Axis::kStep) return scan_first(plotted, plotted.all().count, view);
  if (!needs_every_point(view)) return summarised(plotted, bins_in_view(plotted.series(), view));
  const Selection shown = select_steps(plotted.series(), view.range);
  return scan_first(plotted, shown.first + shown.count, view);
}

std::optional<Selection> selection_of_line(const Series& series, const ChartView& view) {
  if (series.size() == 0 || view.axis == Axis::kOrder) return std::nullopt;
  if (!needs_every_point(view)) return bins_in_view(series, view);
  return series.size() < kPointsWorthKeeping ? std::optional(Selection{.count = series.size()}) : std::nullopt;
}

OtherPoints::OtherPoints(SeriesOnAxis& plotted, const ChartView& view, std::span<const Row> line)
    : plotted_(&plotted), view_(view) {
  view_.log_x = false;  // The page lays the spread over bins of one width.
  const Series& series = plotted.series();
  Interval extent{.low = kInfinity, .high = -kInfinity};
  const auto include = [&](double x) {
    if (std::isfinite(x)) extent = {.low = std::min(extent.low, x), .high = std::max(extent.high, x)};
  };
  for (const Row& row : line) include(row.x);
  if (series.repeated_count() > 0) {
    for (const auto index : {std::uint64_t{0}, series.repeated_count() - 1}) {
      include(plotted.x_of(series.at(index, Points::kRepeated), 0));
    }
  }
  for (const Restart& restart : series.restarts()) {
    for (const auto index : {restart.first, restart.first + restart.count - 1}) {
      include(plotted.x_of(series.at(index, Points::kSuperseded), 0));
    }
  }
  if (extent.low > extent.high) extent = {.low = 0, .high = 0};
  bin_width_ = view_.bin_width(view.range.value_or(extent));
}

std::vector<Row> OtherPoints::reduced(Selection selection, Smoother smoother) const {
  if (view_.axis == Axis::kOrder || selection.count == 0) return {};
  const Interval extent = view_.range ? *view_.range : extent_of(*plotted_, selection, view_.axis);
  return scan(*plotted_, selection, view_, Bins(extent, std::max(bin_width_, view_.bin_width(extent))), smoother);
}

std::vector<Row> OtherPoints::abandoned_line(const Restart& restart) const {
  const Series& series = plotted_->series();
  const Selection selection{.points = Points::kSuperseded, .first = restart.first, .count = restart.count};
  if (view_.axis == Axis::kStep && view_.smoothing == 0) {
    return summarised(*plotted_, in_bins(select_steps(series, selection, view_.range), bin_width_));
  }
  Smoother smoother(view_.smoothing);
  const auto before = series.seek(restart.step);
  const auto remembered = std::min(before, smoother.memory());
  series.for_each({.first = before - remembered, .count = remembered},
                  [&](const Point& point) { smoother.next(point.value); });
  return reduced(selection, smoother);
}

std::vector<Row> OtherPoints::spread(std::uint64_t abandoned_count) const {
  const Series& series = plotted_->series();
  const Selection repeats{.points = Points::kRepeated, .count = series.repeated_count()};
  auto rows = view_.axis == Axis::kStep
                  ? summarised(*plotted_, in_bins(select_steps(series, repeats, view_.range), bin_width_))
                  : reduced(repeats, Smoother(0));
  std::ranges::copy(reduced({.points = Points::kSuperseded, .count = abandoned_count}, Smoother(0)),
                    std::back_inserter(rows));
  return rows;
}

}  // namespace runboard::scalar_chart
