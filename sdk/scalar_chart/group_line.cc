#include "group_line.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <mutex>

#include "runboard/detail/landmarks.h"
#include "runboard/recent.h"
#include "runboard/spread.h"
#include "seen_series.h"
#include "sweep.h"

namespace runboard::scalar_chart {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

// From the nearest x below the range to the nearest above it, as far as there are any.
Interval extent_of_all(std::span<const Member> members, const std::optional<Interval>& range) {
  Interval all{.low = HUGE_VAL, .high = -HUGE_VAL};
  Interval beyond{.low = -HUGE_VAL, .high = HUGE_VAL};
  for (const Member& member : members) {
    if (member.size() == 0) continue;
    all = {.low = std::min(all.low, member.x_at(0)), .high = std::max(all.high, member.x_at(member.size() - 1))};
    if (!range) continue;
    const auto below = member.count_while([low = range->low](double x) { return x < low; });
    const auto within = member.count_while([high = range->high](double x) { return x <= high; });
    if (below > 0) beyond.low = std::max(beyond.low, member.x_at(below - 1));
    if (within < member.size()) beyond.high = std::min(beyond.high, member.x_at(within));
  }
  return {.low = std::max(all.low, beyond.low), .high = std::min(all.high, beyond.high)};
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

// A group's rows, and its members as they were then.
class GroupSoFar {
 public:
  std::vector<GroupRow> rows(std::span<const Member> members, GroupWalk& walk) {
    const std::scoped_lock lock(mutex_);
    const double changed = walk.bin_width() == bin_width_ ? first_changed_x(members) : -HUGE_VAL;
    const double bin = std::isfinite(changed) ? walk.bin_of(changed) : changed;
    seen_.clear();  // In case the walk throws.
    std::erase_if(rows_, [&](const GroupRow& row) { return walk.bin_of(row.x) >= bin; });
    for (walk.start_at(bin); walk.next_bin();) std::ranges::copy(walk.landmark_rows(), std::back_inserter(rows_));
    bin_width_ = walk.bin_width();
    for (const Member& member : members)
      seen_.push_back({member.series().run_id(), SeenSeries::of(member.series()), member.first_zeroed()});
    return rows_;
  }

 private:
  struct SeenMember {
    std::uint64_t id;
    SeenSeries series;
    std::uint64_t first_zeroed;
  };

  // A new point also changes the line from the run's point before it.
  [[nodiscard]] double first_changed_x(std::span<const Member> members) const {
    if (members.size() != seen_.size()) return -HUGE_VAL;
    double first = HUGE_VAL;
    for (std::size_t index = 0; index < members.size(); ++index) {
      const Member& member = members[index];
      const SeenMember& seen = seen_[index];
      if (member.series().run_id() != seen.id) return -HUGE_VAL;
      if (member.series().version() == seen.series.version) continue;
      auto same = seen.series.unchanged_in(member.series());
      if (seen.first_zeroed != member.first_zeroed()) same = std::min({same, seen.first_zeroed, member.first_zeroed()});
      first = same > 0 ? std::min(first, member.x_at(same - 1)) : -HUGE_VAL;
    }
    return first;
  }

  std::mutex mutex_;
  std::vector<SeenMember> seen_;
  double bin_width_ = 0;
  std::vector<GroupRow> rows_;
};

}  // namespace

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

GroupWalk::GroupWalk(std::span<Member> members, const ChartView& view, Center center, Band band)
    : members_(members), view_(view), center_(center), band_(band), extent_(extent_of_all(members, view.range)) {
  if (extent_.low <= extent_.high) bin_width_ = view.bin_width(view.place_of(view.range.value_or(extent_)));
}

void GroupWalk::start_at(double bin) {
  const auto is_left_out = [&](double x) { return x < extent_.low || bin_of(x) < bin; };
  for (Member& member : members_) {
    const bool has_some = member.size() > 0 && is_left_out(member.x_at(0));
    member.start_at(has_some ? member.count_while(is_left_out) : 0);
  }
}

bool GroupWalk::next_bin() {
  double first = HUGE_VAL;
  for (const Member& member : members_) first = std::min(first, member.next_x());
  if (first > extent_.high) return false;
  const auto is_in_it = [&, bin = bin_of(first)](double x) {
    return x <= first || (x <= extent_.high && bin_of(x) <= bin);
  };
  windows_.clear();
  for (Member& member : members_) windows_.push_back(member.take_while(is_in_it));
  return true;
}

// Empty if that would mean sorting more than `most_listed`.
std::vector<double> GroupWalk::distinct_xs(std::size_t most_listed) const {
  std::vector<double> xs;
  std::span<const Place> listed_last;
  for (const Window& window : windows_) {
    if (window.count == 0 || std::ranges::equal(listed_last, window.own(), {}, &Place::x, &Place::x)) continue;
    listed_last = window.own();
    if (xs.size() + window.count > most_listed) return {};
    std::ranges::transform(window.own(), std::back_inserter(xs), &Place::x);
  }
  if (!std::ranges::is_sorted(xs)) std::ranges::sort(xs);
  xs.erase(std::ranges::unique(xs).begin(), xs.end());
  return xs;
}

std::vector<GroupRow> GroupWalk::rows_at(std::span<const double> xs) {
  std::vector<GroupRow> rows;
  rows.reserve(xs.size());
  for (const double x : xs) {
    values_.clear();
    for (const Window& window : windows_) {
      // Where runs log at the same steps, no search is needed.
      const auto index = window.first + rows.size();
      const bool is_own =
          index + 1 < window.around.size() && window.around[index].x == x && window.around[index + 1].x > x;
      const double value = is_own ? window.around[index].y : window.at(x);
      if (std::isfinite(value)) values_.push_back(value);
    }
    rows.push_back(summarise(x, values_, center_, band_));
  }
  return rows;
}

std::vector<GroupRow> GroupWalk::all_rows() { return rows_at(distinct_xs(SIZE_MAX)); }

std::vector<GroupRow> GroupWalk::landmark_rows() {
  // A sweep costs about as much as working out this many times the places of one run.
  constexpr std::size_t kCostOfSweep = 4;
  const auto longest = std::ranges::max(windows_, {}, &Window::count).count;
  auto xs = distinct_xs((kCostOfSweep * longest) + Landmarks::kMost);
  if (xs.empty()) xs = telling_xs(windows_, center_, band_);
  const auto rows = rows_at(xs);

  std::vector<bool> is_landmark(rows.size());
  for (const auto column : {&GroupRow::center, &GroupRow::low, &GroupRow::high}) {
    Landmarks landmarks;
    for (std::size_t at = 0; at < rows.size(); ++at) landmarks.add(at, rows[at].*column);
    landmarks.drain([&](std::uint64_t at) { is_landmark[at] = true; });
  }
  std::vector<GroupRow> kept;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (is_landmark[at]) kept.push_back(rows[at]);
  }
  return kept;
}

std::vector<GroupRow> group_line(const std::string& name, std::span<Member> members, const ChartView& view,
                                 Center center, Band band) {
  constexpr std::size_t kKeptGroups = 128;
  static Recent<GroupSoFar> kept(kKeptGroups);
  GroupWalk walk(members, view, center, band);
  std::uint64_t points = 0;
  for (const Member& member : members) points += member.size();
  if (view.axis != Axis::kStep || points < kPointsWorthKeeping) return GroupSoFar().rows(members, walk);
  const auto key =
      std::to_string(static_cast<int>(center)) + std::to_string(static_cast<int>(band)) + view.key() + name;
  return kept.get(key, [] { return std::make_shared<GroupSoFar>(); })->rows(members, walk);
}

}  // namespace runboard::scalar_chart
