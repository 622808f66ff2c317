#include "serve/bin_query.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "runboard/detail/landmarks.h"

namespace runboard::clickhouse {
namespace {

// Each range adds up to sixteen numbers to the query.
constexpr std::size_t kMostBinnedRanges = 700;

// The finite points of a bin, or the others.
struct BinRow {
  static void fields(auto& self, const auto& visit) {
    visit("series_id", self.series_id);
    visit("count()", self.count);
    visit("min(position)", self.first.position);
    visit("min(step)", self.first.step);
    visit("argMin(wall_time, position)", self.first.wall_time);
    visit("argMin(value, position)", self.first.value);
    visit("max(position)", self.last.position);
    visit("max(step)", self.last.step);
    visit("argMax(wall_time, position)", self.last.wall_time);
    visit("argMax(value, position)", self.last.value);
    visit("argMin(position, value)", self.lowest.position);
    visit("argMin(step, value)", self.lowest.step);
    visit("argMin(wall_time, value)", self.lowest.wall_time);
    visit("min(value)", self.lowest.value);
    visit("argMax(position, value)", self.highest.position);
    visit("argMax(step, value)", self.highest.step);
    visit("argMax(wall_time, value)", self.highest.wall_time);
    visit("max(value)", self.highest.value);
  }

  std::uint64_t series_id = 0;
  std::uint64_t count = 0;
  ListedPoint first{};
  ListedPoint last{};
  ListedPoint lowest{};
  ListedPoint highest{};
};

// Of one list, and each of another series.
using BinBatch = std::map<std::uint64_t, const BinnedRange*>;

// SQL for a number that may differ from series to series.
std::string per_series(const BinBatch& batch, const auto& number_of) {
  std::vector<std::uint64_t> numbers;
  for (const auto& [id, each] : batch) numbers.push_back(number_of(*each));
  auto common = "toUInt64(" + std::to_string(numbers.front()) + ')';
  if (std::ranges::min(numbers) == std::ranges::max(numbers)) return common;
  return "transform(series_id, [" + listed(batch | std::views::keys) + "], [" + listed(numbers) + "], " + common + ')';
}

std::string source_of_bins(const Database& database, const BinBatch& batch) {
  std::vector<const Range*> ranges;
  for (const auto& [id, each] : batch) ranges.push_back(&each->range);
  const auto first = per_series(batch, [](const BinnedRange& each) { return each.range.first; });
  const auto end = per_series(batch, [](const BinnedRange& each) { return each.range.end(); });
  const auto width = per_series(batch, [](const BinnedRange& each) { return each.bin_steps; });
  const auto of_list = [&](auto member) {
    return per_series(batch, [member](const BinnedRange& each) { return each.range.about().*member; });
  };
  const auto slot = "if(position < " + of_list(&List::split) + ", " + of_list(&List::head_slot) + ", " +
                    of_list(&List::tail_slot) + ')';
  // intDiv rounds towards zero. This many whole bins lift a negative step above it.
  const auto lift = per_series(
      batch, [](const BinnedRange& each) { return (std::uint64_t{1} << 63U) / each.bin_steps * each.bin_steps; });
  return database.table(PointRow::kTable) + " FINAL WHERE " + condition_around(ranges) + " AND position >= " + first +
         " AND position < " + end + " AND slot = " + slot + " GROUP BY series_id, intDiv(toUInt64(step) + " + lift +
         ", " + width + "), isFinite(value)";
}

}  // namespace

std::vector<std::vector<ListedPoint>> fetch_landmarks(Database& database, std::span<const BinnedRange> ranges) {
  std::vector<std::vector<ListedPoint>> points(ranges.size());
  std::vector<std::uint64_t> counts(ranges.size());
  for (std::size_t next = 0; next < ranges.size();) {
    BinBatch batch;
    for (const auto list = ranges[next].range.list; next < ranges.size(); ++next) {
      const Range& range = ranges[next].range;
      if (batch.size() == kMostBinnedRanges || range.list != list || batch.contains(range.series->id)) break;
      batch.emplace(range.series->id, &ranges[next]);
    }
    for (const BinRow& row : database.select<BinRow>(source_of_bins(database, batch), Database::kForPoints)) {
      const auto index = static_cast<std::size_t>(batch.at(row.series_id) - ranges.data());
      counts[index] += row.count;
      points[index].insert(points[index].end(), {row.first, row.last});
      if (std::isfinite(row.first.value)) points[index].insert(points[index].end(), {row.lowest, row.highest});
    }
  }
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    check_count(counts[index], ranges[index].range.count);
    std::ranges::sort(points[index], {}, &ListedPoint::position);
    points[index].erase(std::ranges::unique(points[index], {}, &ListedPoint::position).begin(), points[index].end());
    for (ListedPoint& point : points[index]) point.role = static_cast<std::uint8_t>(ranges[index].range.list);
    // Of equal extremes the engine may give any, and this prefers the first point.
    points[index] = landmarks_of(points[index], ranges[index].bin_steps);
  }
  return points;
}

std::vector<ListedPoint> landmarks_of(std::span<const ListedPoint> points, std::uint64_t bin_steps) {
  std::vector<ListedPoint> kept;
  Landmarks landmarks;
  const auto bin_at = [&](std::size_t index) { return bin_of_step(points[index].step, bin_steps); };
  for (std::size_t index = 0; index < points.size(); ++index) {
    landmarks.add(index, points[index].value);
    if (index + 1 == points.size() || bin_at(index + 1) != bin_at(index))
      landmarks.drain([&](std::uint64_t each) { kept.push_back(points[each]); });
  }
  return kept;
}

}  // namespace runboard::clickhouse
