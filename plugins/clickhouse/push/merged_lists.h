// The lists of a series of which the logs have only a part, as after one of its files was deleted.
//
// The host has sorted the logged points without knowing the others, so all are sorted again, by the short form of its
// rule: a restart abandons what was written before it at later steps, and of the other points at a step, the one that
// was written last is on the main line. All points are held in memory.
#pragma once

#include <optional>

#include "push/point_lists.h"

namespace runboard::clickhouse {

// The points of a series that only the database has, file by file.
using LostPoints = std::vector<std::vector<ListedPoint>>;

class MergedLists final : public PointLists {
 public:
  // `series` is null if the logs have none of the points.
  MergedLists(const Series* series, const SeriesRow& stored, const LostPoints& lost);

  [[nodiscard]] const std::vector<std::uint64_t>& counts() const override { return counts_; }
  void for_each(std::uint32_t list, std::uint64_t first, std::uint64_t end, const Visit& visit) const override;
  [[nodiscard]] std::vector<RestartTuple> restarts() const override { return restarts_; }

 private:
  struct Entry {
    ListedPoint point;
    std::optional<std::uint64_t> logged_item{};
  };

  void add_logged(const Series& series, std::uint64_t series_id);
  [[nodiscard]] std::vector<Entry*> take_abandoned();
  void sort_by_step(std::vector<Entry*> remaining);

  std::vector<std::vector<Entry>> files_;
  std::vector<RestartTuple> restarts_;
  std::vector<std::vector<Entry*>> lists_{kFirstFileList};
  std::vector<std::uint64_t> counts_;
};

}  // namespace runboard::clickhouse
