// Fetches ranges of lists, many in one query.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "database.h"
#include "rows.h"

namespace runboard::clickhouse {

// As much of a series' row as reading its points takes.
struct ListedSeries {
  std::uint64_t job_id;
  std::uint64_t id;
  std::uint64_t revision;
  std::uint64_t largest_tensor;
  std::vector<List> lists;
};

using SeriesRef = std::shared_ptr<const ListedSeries>;

[[nodiscard]] SeriesRef listed_series_of(const SeriesRow& row);

// Positions of one list. It is never empty.
struct Range {
  [[nodiscard]] const List& about() const { return series->lists[list]; }
  [[nodiscard]] std::uint64_t end() const { return first + count; }

  SeriesRef series;
  std::uint32_t list = 0;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

// With these, a query stays well below ClickHouse's limit of 256 KiB.
inline constexpr std::size_t kMostRangesPerQuery = 2500;

// The points of each range. Throws OutOfReach if any are missing.
[[nodiscard]] std::vector<std::vector<ListedPoint>> fetch_ranges(Database& database, std::span<const Range> ranges);

// Picks these ranges' rows by the table's key. Where the ranges differ, it picks more. All must be of one list.
[[nodiscard]] std::string condition_around(std::span<const Range* const> ranges);

// Throws OutOfReach unless the database has given as many points as the catalog counts.
void check_count(std::uint64_t given, std::uint64_t wanted);

}  // namespace runboard::clickhouse
