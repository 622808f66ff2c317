#include "group_line.h"

#include <algorithm>
#include <iterator>
#include <limits>

#include "runboard/detail/zeroed_loss.h"
#include "runboard/landmarks.h"
#include "runboard/spread.h"

namespace runboard::scalar_chart {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
// Places times members. Only large groups whose runs share no x come near it.
constexpr std::size_t kMostEvaluations = std::size_t{1} << 27U;

constexpr std::size_t kMostMarkedRestarts = 20;

// Every x of any member in the range, and the nearest beyond each end.
std::vector<double> united_xs(std::span<const Member> members, const std::optional<Interval>& range) {
  std::vector<double> xs;
  for (const Member& member : members) {
    if (std::ranges::equal(xs, member.places, {}, {}, &Member::Place::x)) continue;
    std::ranges::transform(member.places, std::back_inserter(xs), &Member::Place::x);
  }
  if (!std::ranges::is_sorted(xs)) std::ranges::sort(xs);
  xs.erase(std::ranges::unique(xs).begin(), xs.end());
  if (!range) return xs;
  const auto first = std::ranges::lower_bound(xs, range->low);
  const auto last = std::ranges::upper_bound(xs, range->high);
  return {first == xs.begin() ? first : first - 1, last == xs.end() ? last : last + 1};
}

GroupRow summarise(double x, std::span<double> values, Center center, Band band) {
  if (values.empty()) return {.x = x, .center = kNoValue, .low = kNoValue, .high = kNoValue, .count = 0};
  const double middle = center == Center::kMean ? mean_of(values) : median_of(values);
  if (band == Band::kRange) {
    const auto [low, high] = std::ranges::minmax(values);
    return {.x = x, .center = middle, .low = low, .high = high, .count = values.size()};
  }
  double reach = values.size() > 1 ? deviation_of(values) : 0;
  if (band == Band::kStandardError) reach /= std::sqrt(values.size());
  return {.x = x, .center = middle, .low = middle - reach, .high = middle + reach, .count = values.size()};
}

// Moves the rows in which the line or an edge of the band is at an extreme.
void drain_landmarks(std::vector<GroupRow>& bucket, std::vector<GroupRow>& kept) {
  std::vector<std::uint64_t> positions;
  for (const auto column : {&GroupRow::center, &GroupRow::low, &GroupRow::high}) {
    Landmarks landmarks;
    for (std::size_t at = 0; at < bucket.size(); ++at) landmarks.add(at, bucket[at].*column);
    landmarks.drain([&](std::uint64_t at) { positions.push_back(at); });
  }
  std::ranges::sort(positions);
  positions.erase(std::ranges::unique(positions).begin(), positions.end());
  for (const auto at : positions) kept.push_back(bucket[at]);
  bucket.clear();
}

}  // namespace

Member::Member(Placed placed, const ChartView& view, bool among_others)
    : run(placed.series().run()), goes_by_order(placed.series().goes_by_order()) {
  Smoother smoother(view.smoothing);
  std::uint64_t index = 0;
  places.reserve(placed.series().size());
  const auto sound = view.axis == Axis::kOrder ? UINT64_MAX : detail::count_before_zeroed(placed.series());
  placed.series().for_each(placed.all(), [&](Point point) {
    if (among_others && index >= sound) point.value = kNoValue;
    const Place place{.x = placed.x_of(point, index++), .y = smoother.next(point.value)};
    if (!std::isfinite(place.x)) return;
    places.push_back(place);
    if (!view.range || (place.x >= view.range->low && place.x <= view.range->high)) last_value = point.value;
    if (std::isfinite(point.value) || first_nonfinite) return;
    first_nonfinite = point;
    first_nonfinite_x = place.x;
  });
  // Only main lines make the group's, but another rank's NaN is news too.
  placed.series().for_each({.points = Points::kRepeated, .bucket_steps = std::uint64_t{1} << 63U},
                           [&](const Point& point) {
                             if (std::isfinite(point.value) || first_nonfinite) return;
                             first_nonfinite = point;
                             first_nonfinite_x = placed.x_of(point, 0);
                           });
  const auto all_restarts = view.axis == Axis::kOrder ? std::span<const Restart>() : placed.series().restarts();
  for (const Restart& restart : all_restarts.last(std::min(all_restarts.size(), kMostMarkedRestarts))) {
    restarts.emplace_back(
        restart.step, placed.x_of({.step = restart.step, .wall_time = restart.wall_time, .value = 0, .item = 0}, 0));
  }
  if (!std::ranges::is_sorted(places, {}, &Place::x)) std::ranges::stable_sort(places, {}, &Place::x);
}

std::vector<Member> members_among(const Snapshot& snapshot, std::span<const Series> all, const IdRanges& runs,
                                  const ChartView& view) {
  const auto is_member = [&](const Series& series) { return runs.contains(series.run_id()); };
  const bool are_several = std::ranges::count_if(all, is_member) > 1;
  std::vector<Member> members;
  for (const Series& series : all) {
    if (is_member(series)) members.emplace_back(Placed(snapshot, series, view), view, are_several);
  }
  return members;
}

std::optional<double> last_value_of(std::span<const Member> members, Center center) {
  std::vector<double> values;
  for (const Member& member : members) {
    if (member.last_value && std::isfinite(*member.last_value)) values.push_back(*member.last_value);
  }
  if (values.empty()) return std::nullopt;
  return center == Center::kMean ? mean_of(values) : median_of(values);
}

Center requested_center(const Request& request) {
  const auto name = request.param("center").value_or("mean");
  if (name == "mean") return Center::kMean;
  if (name == "median") return Center::kMedian;
  throw BadRequest("the center must be mean or median, not " + in_quotes(name));
}

Band requested_band(const Request& request) {
  const auto name = request.param("band").value_or("deviation");
  if (name == "deviation") return Band::kDeviation;
  if (name == "error") return Band::kStandardError;
  if (name == "range") return Band::kRange;
  throw BadRequest("the band must be deviation, error or range, not " + in_quotes(name));
}

double GroupRows::Follower::at(double x) {
  while (next < places.size() && places[next].x <= x) ++next;
  if (next == 0) return kNoValue;
  const auto before = places[next - 1];
  if (before.x == x) return before.y;
  if (next == places.size()) return kNoValue;
  const auto after = places[next];
  return before.y + ((after.y - before.y) * ((x - before.x) / (after.x - before.x)));
}

GroupRows::GroupRows(std::span<const Member> members, const ChartView& view, Center center, Band band,
                     std::size_t most_evaluations)
    : center_(center),
      band_(band),
      xs_(united_xs(members, view.range)),
      stride_((xs_.size() * members.size() / most_evaluations) + 1),
      next_(xs_.empty() ? 0 : (xs_.size() - 1) % stride_) {
  for (const Member& member : members) followers_.push_back({member.places});
}

std::optional<Interval> GroupRows::extent() const {
  return xs_.empty() ? std::nullopt : std::optional(Interval{.low = xs_.front(), .high = xs_.back()});
}

std::optional<GroupRow> GroupRows::next() {
  if (next_ >= xs_.size()) return std::nullopt;
  const double x = xs_[next_];
  next_ += stride_;
  values_.clear();
  for (Follower& follower : followers_) {
    if (const double value = follower.at(x); std::isfinite(value)) values_.push_back(value);
  }
  return summarise(x, values_, center_, band_);
}

std::vector<GroupRow> group_line(std::span<const Member> members, const ChartView& view, Center center, Band band) {
  GroupRows all(members, view, center, band, kMostEvaluations);
  const auto extent = all.extent();
  if (!extent) return {};
  const double width = view.bucket_width(view.place_of(view.range.value_or(*extent)));
  const auto bucket_of = [&](const GroupRow& row) { return std::floor(view.place_of(row.x) / width); };
  std::vector<GroupRow> bucket;
  std::vector<GroupRow> rows;
  while (const auto row = all.next()) {
    if (!bucket.empty() && bucket_of(bucket.back()) != bucket_of(*row)) drain_landmarks(bucket, rows);
    bucket.push_back(*row);
  }
  drain_landmarks(bucket, rows);
  return rows;
}

}  // namespace runboard::scalar_chart
