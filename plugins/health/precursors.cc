#include "precursors.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <tuple>

namespace runboard::health {
namespace {

constexpr std::size_t kMostPrecursors = 3;
constexpr std::uint64_t kPointsLookedAt = 64;
constexpr std::size_t kMostPointsAhead = 16;
constexpr std::size_t kLeastPointsInRange = 4;
constexpr double kLeastScore = 3;
constexpr double kLeastRelativeRange = 0.05;

// The first point that lies far outside the range of those before it, if the series has stayed outside since.
std::optional<Precursor> departure_in(std::span<const Point> points) {
  for (auto at = std::max(kLeastPointsInRange, points.size() - std::min(points.size(), kMostPointsAhead));
       at < points.size(); ++at) {
    const auto [low, high] = std::ranges::minmax(points.first(at) | std::views::transform(&Point::value));
    const double usual = low + ((high - low) / 2);
    const double range = std::max(high - low, kLeastRelativeRange * std::abs(usual));
    const auto score = [&](const Point& point) { return std::max(point.value - high, low - point.value) / range; };
    const auto is_outside = [&](const Point& point) { return score(point) > 0; };
    if (score(points[at]) >= kLeastScore && std::ranges::all_of(points.subspan(at), is_outside)) {
      return Precursor{.tag = {}, .departure = points[at], .usual = usual, .score = score(points[at])};
    }
  }
  return std::nullopt;
}

std::vector<Point> points_up_to(const Series& series, const Point& onset) {
  const auto indices = std::views::iota(std::uint64_t{0}, series.size());
  const auto is_early = [&](std::uint64_t index) { return !comes_after(series.at(index), onset); };
  const auto end = static_cast<std::uint64_t>(std::ranges::partition_point(indices, is_early) - indices.begin());
  const auto count = std::min(end, kPointsLookedAt);
  auto points = count > 0 ? series.points({.first = end - count, .count = count}) : std::vector<Point>();
  std::erase_if(points, [](const Point& point) { return !std::isfinite(point.value); });
  return points;
}

}  // namespace

bool comes_after(const Point& point, const Point& other) {
  if (point.step == other.step) return false;
  const bool has_clock = std::isfinite(point.wall_time - other.wall_time) && point.wall_time != other.wall_time;
  return has_clock ? point.wall_time > other.wall_time : point.step > other.step;
}

std::vector<Precursor> find_precursors(std::span<const Series> all, const Series& culprit, const Point& onset) {
  std::vector<Precursor> found;
  for (const Series& series : all) {
    if (series.tag() == culprit.tag()) continue;
    const auto points = points_up_to(series, onset);
    // One that had ended long before is no precursor.
    const bool had_ended = !points.empty() && points.back().step == series.at(series.size() - 1).step;
    if (had_ended && points.back().step != onset.step) continue;
    if (auto precursor = departure_in(points)) {
      precursor->tag = series.tag();
      found.push_back(*precursor);
    }
  }
  std::ranges::stable_sort(found, {},
                           [](const Precursor& each) { return std::tuple(each.departure.step, -each.score); });
  found.resize(std::min(found.size(), kMostPrecursors));
  return found;
}

}  // namespace runboard::health
