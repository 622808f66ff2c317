// Works out what a series' row says of a list, from its points.
#pragma once

#include "push/ids.h"
#include "rows.h"

namespace runboard::clickhouse {

inline void add_to_checksum(Hash& hash, const ListedPoint& point) {
  hash.add(point.step).add(point.wall_time).add(point.value).add(point.item + point.role);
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
