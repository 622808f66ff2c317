#include "nonfinite.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "tag_names.h"

namespace runboard::health {
namespace {

// Under mixed precision, a gradient's norm overflows for a step or two by design.
constexpr std::uint64_t kLeastPointsToLast = 3;

// The first and the last among points whose steps do not descend. The store has them ready.
std::vector<Point> nonfinite_among(const Series& series, Selection selection) {
  selection.bucket_steps = std::uint64_t{1} << 63U;
  auto found = series.points(selection);
  std::erase_if(found, [](const Point& point) { return std::isfinite(point.value); });
  return found;
}

bool is_loss(const Series& series) { return tag_kind_of(series.tag()) == TagKind::kLoss; }

// Another rank's NaN, or the one that a job was rolled back for, is not on the main line.
void add_other_nonfinite(const Series& series, std::vector<Nonfinite>& all) {
  const bool ends_finite = series.size() > 0 && std::isfinite(series.at(series.size() - 1).value);
  if (const auto found = nonfinite_among(series, {.points = Points::kRepeated}); !found.empty()) {
    const bool has_passed = found.back().step < series.at(series.size() - 1).step;
    all.push_back(
        {&series, found.front(), Points::kRepeated, ends_finite && has_passed, !has_passed && is_loss(series)});
  }
  for (const Restart& restart : series.restarts()) {
    const auto found =
        nonfinite_among(series, {.points = Points::kSuperseded, .first = restart.first, .count = restart.count});
    if (!found.empty()) return all.push_back({&series, found.front(), Points::kSuperseded, ends_finite});
  }
}

}  // namespace

void NonfiniteDetector::add(const Point& point) {
  if (std::isfinite(point.value)) {
    has_been_finite = true;
    longest_passed = std::max(longest_passed, std::exchange(points_since, 0));
    since.reset();
    return;
  }
  first = first.value_or(point);
  since = since.value_or(point);
  ++points_since;
}

void add_nonfinite(const Series& series, const NonfiniteDetector& detector, bool trains, std::vector<Nonfinite>& all) {
  if (detector.since) {
    const bool is_unusual = detector.points_since > 2 * detector.longest_passed;
    const bool is_long = is_loss(series) || detector.points_since >= kLeastPointsToLast;
    const bool is_lasting = detector.has_been_finite ? is_unusual && is_long : is_loss(series) && !trains;
    all.push_back({.series = &series, .point = *detector.since, .is_lasting = is_lasting});
  }
  if (detector.first && detector.longest_passed > 0)
    all.push_back({.series = &series, .point = *detector.first, .has_recovered = true});
  if (series.total_count() > series.size()) add_other_nonfinite(series, all);
}

// Tags count their steps differently, so the clock says which went bad first. One that still counts goes before any
// that a restart has left behind.
void sort_by_onset(std::vector<Nonfinite>& all) {
  std::ranges::stable_sort(all, {}, [](const Nonfinite& each) {
    const double time = std::isnan(each.point.wall_time) ? 0 : each.point.wall_time;
    return std::tuple(each.role == Points::kSuperseded, time, each.point.step, !is_loss(*each.series));
  });
}

}  // namespace runboard::health
