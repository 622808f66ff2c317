// Works out what a series' row says of a list, from its points.
#pragma once

#include "push/ids.h"
#include "rows.h"

namespace runboard::clickhouse {

inline void add_to_checksum(Hash& hash, const ListedPoint& point) {
  hash.add(point.step).add(point.wall_time).add(point.value).add(point.item + point.role);
}

// How many of a stored list's first points are sure to be those of another list, which has `count` points.
// `add_points(Hash&, first, end)` adds some of the other's points to a checksum.
[[nodiscard]] std::uint64_t count_shared(const List& stored, std::uint64_t count, const auto& add_points) {
  std::uint64_t shared = 0;
  Hash hash;
  for (const Checksum& checksum : stored.checksums) {
    if (checksum.count > std::min(count, stored.count) || checksum.count <= shared) break;
    add_points(hash, shared, checksum.count);
    if (hash.state() != checksum.hash) break;
    shared = checksum.count;
  }
  return shared;
}

class ListSummary {
 public:
  // Goes on from a list that is empty, or that finish() has made.
  explicit ListSummary(List start);

  // Its position must be the next.
  void add(const ListedPoint& point);
  [[nodiscard]] List finish() &&;

 private:
  void reduce_landmarks();

  List list_;  // Its landmarks are candidates, and its last one is the last point.
  Hash hash_;
};

}  // namespace runboard::clickhouse
