#include "group_line.h"

#include <algorithm>
#include <iterator>
#include <limits>

#include "runboard/landmarks.h"
#include "runboard/spread.h"

namespace runboard::scalar_chart {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
// Places times members. Only large groups whose runs share no x come near it.
constexpr std::size_t kMostEvaluations = std::size_t{1} << 27U;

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

// Reads a member at ascending xs.
class Follower {
 public:
  explicit Follower(const Member& member) : places_(member.places) {}

  double at(double x) {
    while (next_ < places_.size() && places_[next_].x <= x) ++next_;
    if (next_ == 0) return kNoValue;
    const auto before = places_[next_ - 1];
    if (before.x == x) return before.y;
    if (next_ == places_.size()) return kNoValue;
    const auto after = places_[next_];
    return before.y + ((after.y - before.y) * ((x - before.x) / (after.x - before.x)));
  }

 private:
  std::span<const Member::Place> places_;
  std::size_t next_ = 0;
};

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

Member::Member(Placed placed, const ChartView& view)
    : run(placed.series().run()), goes_by_order(placed.series().goes_by_order()) {
  Smoother smoother(view.smoothing);
  std::uint64_t index = 0;
  places.reserve(placed.series().size());
  placed.series().for_each(placed.all(), [&](const Point& point) {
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
  if (!std::ranges::is_sorted(places, {}, &Place::x)) std::ranges::stable_sort(places, {}, &Place::x);
}

std::optional<double> last_value_of(std::span<const Member> members, Center center) {
  std::vector<double> values;
  for (const Member& member : members) {
    if (member.last_value && std::isfinite(*member.last_value)) values.push_back(*member.last_value);
  }
  if (values.empty()) return std::nullopt;
  return center == Center::kMean ? mean_of(values) : median_of(values);
}

std::vector<GroupRow> group_line(std::span<const Member> members, const ChartView& view, Center center, Band band) {
  const auto xs = united_xs(members, view.range);
  if (xs.empty()) return {};
  const double width = view.bucket_width(view.range.value_or(Interval{.low = xs.front(), .high = xs.back()}));
  const std::size_t stride = (xs.size() * members.size() / kMostEvaluations) + 1;

  std::vector<Follower> followers(members.begin(), members.end());
  std::vector<double> values;
  std::vector<GroupRow> bucket;
  std::vector<GroupRow> rows;
  for (std::size_t at = (xs.size() - 1) % stride; at < xs.size(); at += stride) {
    values.clear();
    for (Follower& follower : followers) {
      if (const double value = follower.at(xs[at]); std::isfinite(value)) values.push_back(value);
    }
    if (!bucket.empty() && std::floor(bucket.back().x / width) != std::floor(xs[at] / width))
      drain_landmarks(bucket, rows);
    bucket.push_back(summarise(xs[at], values, center, band));
  }
  drain_landmarks(bucket, rows);
  return rows;
}

}  // namespace runboard::scalar_chart
