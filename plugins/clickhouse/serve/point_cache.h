// The points that were fetched last, up to a fixed number. Any thread may call it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

#include "range_query.h"

namespace runboard::clickhouse {

class PointCache {
 public:
  // Points at consecutive positions.
  using Stretch = std::shared_ptr<const std::vector<ListedPoint>>;

  // One that has all of the range, or null.
  [[nodiscard]] Stretch find(const Range& range) const;
  Stretch keep(const Range& range, std::vector<ListedPoint> points);

 private:
  using Key = std::tuple<std::uint64_t, std::uint64_t, std::uint32_t>;  // A series, its revision, and a list.
  using Stretches = std::multimap<Key, Stretch>;

  static Key key_of(const Range& range) { return {range.series->id, range.series->revision, range.list}; }

  mutable std::mutex mutex_;
  Stretches stretches_;
  std::deque<Stretches::iterator> oldest_first_;
  std::size_t weight_ = 0;
};

}  // namespace runboard::clickhouse
