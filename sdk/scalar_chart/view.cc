#include "view.h"

#include <map>

#include <algorithm>
#include <array>
#include <limits>

#include "runboard/scalar_routes.h"

namespace runboard::scalar_chart {
namespace {

constexpr std::uint32_t kMaxWidth = 8192;
constexpr std::uint64_t kXSeriesWindow = 4096;
constexpr std::array<std::string_view, 5> kAxisNames{"step", "relative", "wall", "order", "tag"};

Axis parse_axis(std::string_view name) {
  const auto* found = std::ranges::find(kAxisNames, name);
  if (found != kAxisNames.end()) return static_cast<Axis>(found - kAxisNames.begin());
  throw BadRequest("the axis must be step, relative, wall, order or tag, not " + in_quotes(name));
}

std::optional<Series> x_series_of(const Snapshot& snapshot, const Series& series, std::string_view tag) {
  const auto found = snapshot.series({.plugin = kScalarType, .run = series.run(), .tag = tag, .each_attempt = true});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

double origin_of(const Series& series) {
  const double time = series.at(0, Points::kWritten).wall_time;
  return std::isfinite(time) ? time : 0;
}

}  // namespace

ChartView ChartView::of(const Request& request, bool is_drawn) {
  ChartView view{.axis = parse_axis(request.param("axis").value_or("step")),
                 .width = is_drawn ? request.number_between<std::uint32_t>("width", 1, kMaxWidth) : 1,
                 .smoothing = request.number<double>("smoothing").value_or(0)};
  view.log_x = request.param("log_x") == "1";
  if (view.axis == Axis::kTag) view.x_tag = request.required("x_tag");
  if (view.smoothing < 0 || view.smoothing >= 1) throw BadRequest("the smoothing must be at least 0 and less than 1");
  const auto from = request.number<double>("from");
  const auto to = request.number<double>("to");
  if (from.has_value() != to.has_value() || from > to)
    throw BadRequest(R"(a range needs both "from" and "to", in that order)");
  if (from && to) view.range = {.low = *from, .high = *to};
  return view;
}

std::string ChartView::key() const {
  const Interval shown = range.value_or(Interval{.low = NAN, .high = NAN});
  std::string text(x_tag);
  for (const double number :
       {static_cast<double>(axis), shown.low, shown.high, static_cast<double>(width), smoothing, log_x ? 1.0 : 0.0})
    append_real(text += ' ', number);
  return text;
}

double ChartView::bin_width(Interval extent) const {
  const bool counts = !log_x && (axis == Axis::kStep || axis == Axis::kOrder);
  const double finest = counts ? 1 : axis == Axis::kTag ? 0x1p-200 : 0x1p-20;
  const double even = (extent.high / width) - (extent.low / width);
  return std::exp2(std::ceil(std::log2(std::clamp(even, finest, 0x1p1000))));
}

std::vector<Series> series_among(const Snapshot& snapshot, std::string_view tag, const IdRanges& attempts) {
  constexpr std::size_t kFewAttempts = 128;
  const auto ids = attempts.listed(kFewAttempts);
  if (!ids) {
    auto all = snapshot.series({.plugin = kScalarType, .tag = tag, .each_attempt = true});
    std::erase_if(all, [&](const Series& series) { return !attempts.contains(series.run_id()); });
    return all;
  }
  std::map<std::pair<std::string_view, std::uint64_t>, std::string_view> names;
  for (const auto id : *ids) {
    if (const auto attempt = snapshot.attempt_with_id(id)) names[{attempt->run.name, attempt->number}] = attempt->name;
  }
  std::vector<Series> found;
  for (const auto& [order, name] : names) {
    std::ranges::copy(snapshot.series({.plugin = kScalarType, .run = name, .tag = tag, .each_attempt = true}),
                      std::back_inserter(found));
  }
  return found;
}

SeriesOnAxis::SeriesOnAxis(const Snapshot& snapshot, const Series& series, const ChartView& view)
    : series_(series),
      axis_(view.axis),
      origin_(origin_of(series)),
      x_series_(view.axis == Axis::kTag ? x_series_of(snapshot, series, view.x_tag) : std::nullopt) {}

std::uint64_t SeriesOnAxis::version() const {
  return std::max(series_.version(), x_series_ ? x_series_->version() : 0);
}

Selection SeriesOnAxis::all() const {
  return axis_ == Axis::kOrder ? Selection{.points = Points::kWritten, .count = series_.total_count()}
                               : Selection{.count = series_.size()};
}

double SeriesOnAxis::x_tag_at(std::int64_t step) {
  if (!x_series_ || x_series_->size() == 0) return std::numeric_limits<double>::quiet_NaN();
  const auto size = x_series_->size();
  if (size == 1) return x_series_->at(0).value;
  const bool is_before = window_.empty() || (step < window_.front().step && window_first_ > 0);
  if (is_before || (step > window_.back().step && window_first_ + window_.size() < size)) {
    window_first_ = std::clamp<std::uint64_t>(x_series_->seek(step), 1, size - 1) - 1;
    window_ = x_series_->points({.first = window_first_, .count = kXSeriesWindow});
  }
  const auto after = std::ranges::lower_bound(window_.begin() + 1, window_.end() - 1, step, {}, &Point::step);
  const Point& before = *(after - 1);
  if (step == before.step) return before.value;
  if (step == after->step) return after->value;
  const auto since = [&](std::int64_t later) { return static_cast<long double>(later) - before.step; };
  return std::lerp(before.value, after->value, static_cast<double>(since(step) / since(after->step)));
}

}  // namespace runboard::scalar_chart
