// Answers the host's reads with few queries. Any thread may call it, and each method throws OutOfReach.
//
// The catalog has each list's ends and extremes, and needs no query. Bins are the engine's work. Other small reads
// fetch more than they need, since their neighbours are usually next.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "serve/bin_query.h"
#include "serve/catalog.h"
#include "serve/point_cache.h"

namespace runboard::clickhouse {

class PointReader {
 public:
  PointReader(Database& database, const Catalog& catalog) : database_(&database), catalog_(&catalog) {}

  [[nodiscard]] std::uint64_t seek(std::uint64_t series_id, std::int64_t step);
  void read(std::span<const runboard_on_demand_read> reads, const OnDemandSource::Deliver& deliver);

 private:
  using Take = std::function<void(std::span<const ListedPoint>)>;

  [[nodiscard]] BinnedRange range_of(const runboard_on_demand_read& read) const;
  [[nodiscard]] std::optional<std::vector<ListedPoint>> at_hand(const BinnedRange& wanted) const;
  void read_alone(const Range& range, const Take& take);
  [[nodiscard]] PointCache::Stretch stretch_around(const Range& range);
  [[nodiscard]] std::vector<Range> with_other_tails(const Range& tail, std::uint64_t length) const;

  Database* database_;
  const Catalog* catalog_;
  PointCache cache_;
};

}  // namespace runboard::clickhouse
