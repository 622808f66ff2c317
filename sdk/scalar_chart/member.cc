#include "member.h"

#include <algorithm>

#include "runboard/detail/zeroed_loss.h"

namespace runboard::scalar_chart {
namespace {

constexpr std::size_t kMostMarkedRestarts = 20;
constexpr std::uint64_t kPointsPerRead = 512;
// So long that nothing is left even of a value that had diverged.
constexpr std::uint64_t kMemoriesOfWarmUp = 4;

}  // namespace

double Window::at(double x) const {
  const auto after = std::ranges::upper_bound(around, x, {}, &Place::x);
  if (after == around.begin()) return NAN;
  const Place before = after[-1];
  if (before.x == x) return before.y;
  if (after == around.end()) return NAN;
  return before.y + ((after->y - before.y) * ((x - before.x) / (after->x - before.x)));
}

Member::Member(SeriesOnAxis plotted, const ChartView& view, bool among_others)
    : plotted_(std::move(plotted)), is_along_steps_(view.axis == Axis::kStep), smoother_(view.smoothing) {
  if (among_others && view.axis != Axis::kOrder) {
    const auto sound = detail::count_before_zeroed(series());
    if (sound < series().size()) first_zeroed_ = sound;
  }
  if (is_along_steps_) {
    look_along_steps(view);
  } else {
    read_all(view);
  }
  // Only main lines make the group's, but another rank's NaN is news too.
  if (series().repeated_count() > 0) note_nonfinite(Points::kRepeated);
  const auto all_restarts = view.axis == Axis::kOrder ? std::span<const Restart>() : series().restarts();
  for (const Restart& restart : all_restarts.last(std::min(all_restarts.size(), kMostMarkedRestarts))) {
    restarts.emplace_back(
        restart.step, plotted_.x_of({.step = restart.step, .wall_time = restart.wall_time, .value = 0, .item = 0}, 0));
  }
}

void Member::note_nonfinite(Points among) {
  series().for_each({.points = among, .bucket_steps = std::uint64_t{1} << 63U}, [&](const Point& point) {
    if (!std::isfinite(point.value) && !first_nonfinite) first_nonfinite = {point.step, plotted_.x_of(point, 0)};
  });
}

void Member::look_along_steps(const ChartView& view) {
  size_ = series().size();
  note_nonfinite(Points::kCurrent);
  if (first_zeroed_ < size_ && !first_nonfinite)
    first_nonfinite = {series().at(first_zeroed_).step, x_at(first_zeroed_)};
  const auto shown = view.range ? count_while([high = view.range->high](double x) { return x <= high; }) : size_;
  if (shown == 0 || (view.range && x_at(shown - 1) < view.range->low)) return;
  last_value = shown > first_zeroed_ ? NAN : series().at(shown - 1).value;
}

void Member::read_all(const ChartView& view) {
  std::uint64_t index = 0;
  places_.reserve(series().size());
  series().for_each(plotted_.all(), [&](const Point& point) {
    const double value = index < first_zeroed_ ? point.value : NAN;
    const Place place{.x = plotted_.x_of(point, index++), .y = smoother_.next(value)};
    if (!std::isfinite(place.x)) return;
    places_.push_back(place);
    if (!view.range || (place.x >= view.range->low && place.x <= view.range->high)) last_value = value;
    if (!std::isfinite(value) && !first_nonfinite) first_nonfinite = {point.step, place.x};
  });
  if (!std::ranges::is_sorted(places_, {}, &Place::x)) std::ranges::stable_sort(places_, {}, &Place::x);
  size_ = unread_ = places_.size();
}

double Member::x_at(std::uint64_t index) const {
  return is_along_steps_ ? static_cast<double>(series().at(index).step) : places_[index].x;
}

void Member::start_at(std::uint64_t index) {
  if (!is_along_steps_) {
    next_ = index;
    return;
  }
  unread_ = index - std::min<std::uint64_t>(index, 1);
  // The smoother passes over what is not finite, so that does not count.
  const auto wanted = kMemoriesOfWarmUp * smoother_.memory();
  const Smoother cold = smoother_;
  for (std::uint64_t reach = 0, finite = 0; finite < wanted && reach < unread_;) {
    reach = std::min(std::max(2 * reach, wanted), unread_);
    smoother_ = cold;
    finite = 0;
    series().for_each({.first = unread_ - reach, .count = reach}, [&](const Point& point) {
      if (std::isfinite(smoother_.next(point.value))) ++finite;
    });
  }
  read_more();
  next_ = index > 0 ? 1 : 0;
}

void Member::read_more() {
  if (next_ > 1) {
    places_.erase(places_.begin(), places_.begin() + static_cast<std::ptrdiff_t>(next_ - 1));
    next_ = 1;
  }
  series().for_each({.first = unread_, .count = kPointsPerRead}, [&](const Point& point) {
    const double value = unread_ < first_zeroed_ ? point.value : NAN;
    places_.push_back({.x = static_cast<double>(point.step), .y = smoother_.next(value)});
    ++unread_;
  });
}

std::vector<Member> members_among(const Snapshot& snapshot, std::string_view tag, const IdRanges& runs,
                                  const ChartView& view) {
  const auto all = series_among(snapshot, tag, runs);
  std::vector<Member> members;
  members.reserve(all.size());
  for (const Series& series : all) members.emplace_back(SeriesOnAxis(snapshot, series, view), view, all.size() > 1);
  return members;
}

}  // namespace runboard::scalar_chart
