#include "range_query.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <tuple>

#include "runboard/detail/format.h"

namespace runboard::clickhouse {
namespace {

// Each is tested on every row that is read.
constexpr std::size_t kMostConditions = 32;

struct FetchedPoint {
  static void fields(auto& self, const auto& visit) {
    visit("series_id", self.series_id);
    visit("list", self.list);
    visit("slot", self.slot);
    ListedPoint::fields(self.point, visit);
  }

  std::uint64_t series_id = 0;
  std::uint32_t list = 0;
  std::uint8_t slot = 0;
  ListedPoint point{};
};

// One condition for each group of ranges that are about as long, and lie at about the same positions.
std::vector<std::string> conditions_for(std::span<const Range> ranges) {
  std::map<std::tuple<std::uint32_t, std::uint64_t, std::uint64_t>, std::vector<const Range*>> groups;
  for (const Range& range : ranges) {
    const auto scale = std::bit_ceil(std::max<std::uint64_t>(range.count, 16));
    groups[{range.list, scale, range.first / scale}].push_back(&range);
  }
  std::vector<std::string> conditions;
  for (std::size_t index = 0; const auto& [key, group] : groups) {
    if (index % kMostConditions == 0) conditions.emplace_back();
    ++index;
    conditions.back() += (conditions.back().empty() ? "(" : " OR (") + condition_around(group) + ')';
  }
  return conditions;
}

void fetch_into(Database& database, std::span<const Range> ranges, std::span<std::vector<ListedPoint>> points) {
  std::multimap<std::pair<std::uint64_t, std::uint32_t>, std::size_t> places;
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    places.emplace(std::pair(ranges[index].series->id, ranges[index].list), index);
    points[index].assign(ranges[index].count, {.position = UINT64_MAX});
  }
  for (const std::string& condition : conditions_for(ranges)) {
    const auto from = database.table(PointRow::kTable) + " FINAL WHERE " + condition;
    for (const auto& [series_id, list, slot, point] : database.select<FetchedPoint>(from, Database::kForPoints)) {
      for (auto [place, end] = places.equal_range({series_id, list}); place != end; ++place) {
        const Range& range = ranges[place->second];
        if (point.position >= range.first && point.position < range.end() &&
            slot == range.about().slot_at(point.position))
          points[place->second][point.position - range.first] = point;
      }
    }
  }
  for (const auto& all : points) {
    const auto missing = std::ranges::count(all, UINT64_MAX, &ListedPoint::position);
    check_count(all.size() - static_cast<std::uint64_t>(missing), all.size());
  }
}

}  // namespace

SeriesRef listed_series_of(const SeriesRow& row) {
  std::vector<List> lists = row.lists;
  for (List& list : lists) list.checksums = std::vector<Checksum>();
  return std::make_shared<const ListedSeries>(
      ListedSeries{row.job_id, row.series_id, row.revision, row.largest_tensor, std::move(lists)});
}

std::vector<std::vector<ListedPoint>> fetch_ranges(Database& database, std::span<const Range> ranges) {
  std::vector<std::vector<ListedPoint>> points(ranges.size());
  for (std::size_t first = 0; first < ranges.size(); first += kMostRangesPerQuery) {
    const auto count = std::min(kMostRangesPerQuery, ranges.size() - first);
    fetch_into(database, ranges.subspan(first, count), std::span(points).subspan(first, count));
  }
  return points;
}

std::string condition_around(std::span<const Range* const> ranges) {
  std::set<std::uint64_t> jobs;
  std::set<std::uint64_t> series;
  std::uint64_t first = UINT64_MAX;
  std::uint64_t end = 0;
  for (const Range* range : ranges) {
    jobs.insert(range->series->job_id);
    series.insert(range->series->id);
    first = std::min(first, range->first);
    end = std::max(end, range->end());
  }
  return "job_id IN (" + listed(jobs) + ") AND series_id IN (" + listed(series) +
         ") AND list = " + std::to_string(ranges.front()->list) + " AND position >= " + std::to_string(first) +
         " AND position < " + std::to_string(end);
}

void check_count(std::uint64_t given, std::uint64_t wanted) {
  if (given == wanted) return;
  throw OutOfReach("ClickHouse gives " + detail::with_commas(static_cast<std::int64_t>(given)) + " of " +
                   detail::count_of(wanted, "point") + ", as a replica that is behind would");
}

}  // namespace runboard::clickhouse
