#include "serve/point_reader.h"

#include <algorithm>
#include <bit>

#include "runboard/detail/landmarks.h"

namespace runboard::clickhouse {
namespace {

constexpr std::uint64_t kBlockPoints = 4096;  // What a small read fetches from within a list.
constexpr std::uint64_t kLeastTailPoints = 16;
constexpr std::uint64_t kPointsPerQuery = 65'536;
constexpr std::uint64_t kPointsWorthBins = 1024;  // Fewer are sooner fetched than reduced by the engine.

std::span<const ListedPoint> part_of(const std::vector<ListedPoint>& stretch, const Range& range) {
  return std::span(stretch).subspan(range.first - stretch.front().position, range.count);
}

std::vector<ListedPoint> as_wanted(std::span<const ListedPoint> points, std::uint64_t bin_steps) {
  return bin_steps == 0 ? std::vector(points.begin(), points.end()) : landmarks_of(points, bin_steps);
}

Range tail_of(const SeriesRef& series, std::uint32_t list, std::uint64_t length) {
  const auto size = series->lists[list].count;
  return {.series = series, .list = list, .first = size - std::min(size, length), .count = std::min(size, length)};
}

// Steps may span all of 64 bits.
std::uint64_t distance(std::int64_t from, std::int64_t to) {
  return static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
}

void deliver_by_role(std::size_t read, std::span<const ListedPoint> points, const OnDemandSource::Deliver& deliver) {
  std::vector<Point> chunk;
  for (std::size_t index = 0; index < points.size(); ++index) {
    chunk.push_back(points[index].point());
    const bool goes_on = index + 1 < points.size() && points[index + 1].role == points[index].role;
    if (goes_on && chunk.size() < kBlockPoints) continue;
    deliver(read, chunk, role_of(points[index].role));
    chunk.clear();
  }
}

}  // namespace

std::uint64_t PointReader::seek(std::uint64_t series_id, std::int64_t step) {
  const SeriesRef series = catalog_->series(series_id);
  const List& line = series->lists[kMainList];
  if (line.count == 0 || step <= line.landmarks.front().step) return 0;
  if (step > line.landmarks.back().step) return line.count;
  if (line.stride != 0) return ((distance(line.landmarks.front().step, step) - 1) / line.stride) + 1;
  const auto next = std::ranges::find_if(line.landmarks, [step](const ListedPoint& each) { return each.step >= step; });
  ListedPoint below = next[-1];
  ListedPoint above = *next;

  // Most jobs log at a steady pace, so the first guess is good. Halving in turns bounds the cost of any other.
  for (bool halves = false; below.position + 1 < above.position; halves = !halves) {
    const auto between = above.position - below.position - 1;
    const double share =
        static_cast<double>(distance(below.step, step)) / static_cast<double>(distance(below.step, above.step));
    const auto offset =
        halves ? between / 2 : static_cast<std::uint64_t>(std::min(share, 1.0) * static_cast<double>(between - 1));
    const auto stretch = stretch_around({.series = series, .first = below.position + 1 + offset, .count = 1});
    for (const ListedPoint& point : *stretch) {
      if (point.position <= below.position || point.position >= above.position) continue;
      if (point.step < step) {
        below = point;
      } else {
        above = point;
      }
    }
  }
  return above.position;
}

void PointReader::read(std::span<const runboard_on_demand_read> reads, const OnDemandSource::Deliver& deliver) {
  std::vector<BinnedRange> wanted;
  std::vector<std::size_t> places;
  for (std::size_t index = 0; index < reads.size(); ++index) {
    BinnedRange range = range_of(reads[index]);
    if (const auto points = at_hand(range)) {
      deliver_by_role(index, *points, deliver);
    } else {
      wanted.push_back(std::move(range));
      places.push_back(index);
    }
  }
  const auto is_binned = [](const BinnedRange& each) { return each.bin_steps != 0; };
  const auto is_long = [](const BinnedRange& each) { return each.range.count > kPointsWorthBins; };
  if (std::ranges::all_of(wanted, is_binned) && std::ranges::any_of(wanted, is_long)) {
    const auto landmarks = fetch_landmarks(*database_, wanted);
    for (std::size_t index = 0; index < wanted.size(); ++index)
      deliver_by_role(places[index], landmarks[index], deliver);
  } else if (reads.size() == 1 && wanted.size() == 1) {
    read_alone(wanted.front().range, [&](std::span<const ListedPoint> points) {
      deliver_by_role(0, as_wanted(points, wanted.front().bin_steps), deliver);
    });
  } else {
    std::vector<Range> ranges;
    for (const BinnedRange& each : wanted) ranges.push_back(each.range);
    const auto points = fetch_ranges(*database_, ranges);
    for (std::size_t index = 0; index < wanted.size(); ++index)
      deliver_by_role(places[index], as_wanted(points[index], wanted[index].bin_steps), deliver);
  }
}

BinnedRange PointReader::range_of(const runboard_on_demand_read& read) const {
  const runboard_selection& selection = read.selection;
  Range range{.series = catalog_->series(read.series_id),
              .list = list_of(static_cast<Points>(selection.points)),
              .first = selection.first,
              .count = selection.count};
  const auto list_count = range.series->lists.size();
  if (selection.points == RUNBOARD_WRITTEN && (list_count > kFirstFileList || read.file > 0))
    range.list = static_cast<std::uint32_t>(kFirstFileList + read.file);
  if (range.list >= list_count || range.end() > range.about().count)
    throw OutOfReach("a push has just changed these points; try again");
  return {.range = std::move(range), .bin_steps = selection.bucket_steps};
}

std::optional<std::vector<ListedPoint>> PointReader::at_hand(const BinnedRange& wanted) const {
  const auto& [range, bin_steps] = wanted;
  const auto& landmarks = range.about().landmarks;
  if (range.count == range.about().count && bin_steps != 0 &&
      bin_of_step(landmarks.front().step, bin_steps) == bin_of_step(landmarks.back().step, bin_steps))
    return landmarks_of(landmarks, bin_steps);
  const std::span from_first(std::ranges::find(landmarks, range.first, &ListedPoint::position), landmarks.end());
  if (range.count <= from_first.size() && from_first[range.count - 1].position + 1 == range.end())
    return as_wanted(from_first.first(range.count), bin_steps);
  if (const auto stretch = cache_.find(range)) return as_wanted(part_of(*stretch, range), bin_steps);
  return std::nullopt;
}

// A range of up to a block comes in one part.
void PointReader::read_alone(const Range& range, const Take& take) {
  if (range.count <= kBlockPoints) {
    const auto stretch = stretch_around(range);
    take(part_of(*stretch, range));
    return;
  }
  for (Range part = range; part.first < range.end(); part.first += part.count) {
    part.count = std::min(kPointsPerQuery, range.end() - part.first);
    take(fetch_ranges(*database_, {&part, 1}).front());
  }
}

PointCache::Stretch PointReader::stretch_around(const Range& range) {
  if (auto stretch = cache_.find(range)) return stretch;
  std::vector<Range> ranges;
  if (const auto to_end = range.about().count - range.first; to_end <= kBlockPoints) {
    const auto length = std::bit_ceil(std::max(to_end, kLeastTailPoints));
    ranges = with_other_tails(tail_of(range.series, range.list, length), length);
  } else {
    const auto first = range.first / kBlockPoints * kBlockPoints;
    const auto end = std::min(range.about().count, (range.end() + kBlockPoints - 1) / kBlockPoints * kBlockPoints);
    ranges.push_back({.series = range.series, .list = range.list, .first = first, .count = end - first});
  }
  auto points = fetch_ranges(*database_, ranges);
  for (std::size_t index = 1; index < ranges.size(); ++index) cache_.keep(ranges[index], std::move(points[index]));
  return cache_.keep(ranges.front(), std::move(points.front()));
}

// Whoever reads the end of one series, or all of a short one, usually goes on to the others of its job and the next.
std::vector<Range> PointReader::with_other_tails(const Range& tail, std::uint64_t length) const {
  std::vector<Range> ranges{tail};
  auto points = tail.count;
  const bool is_whole = tail.first == 0;
  for (const SeriesRef& series : catalog_->series_from(tail.series->job_id, kMostRangesPerQuery)) {
    if (points >= kPointsPerQuery || ranges.size() == kMostRangesPerQuery) break;
    if (series->id == tail.series->id || tail.list >= series->lists.size()) continue;
    Range other = tail_of(series, tail.list, length);
    // The tails of other jobs' long lists lie at other positions, and each would take a condition of its own.
    const bool is_alike =
        other.first == 0 || (!is_whole && (series->job_id == tail.series->job_id || other.first == tail.first));
    if (other.count == 0 || !is_alike || cache_.find(other)) continue;
    points += other.count;
    ranges.push_back(std::move(other));
  }
  return ranges;
}

}  // namespace runboard::clickhouse
