// The lists of a series of which the logs have only a part, as after one of its files was deleted.
//
// The host has sorted the logged points without knowing the others, so all are sorted again, by the short form of its
// rule: a restart abandons what was written before it at later steps, and of the other points at a step, the one that
// was written last is on the main line. All points are held in memory.
#pragma once

#include <optional>

#include "push/point_lists.h"

namespace runboard::clickhouse {

// Points that only the database has.
struct LostFile {
  std::int32_t precedence = 0;
  std::vector<ListedPoint> points{};
};

using LostPoints = std::vector<LostFile>;  // Of one series.

class MergedLists final : public PointLists {
 public:
  // `series` is null if the logs have none of the points.
  MergedLists(const Series* series, const SeriesRow& stored, const LostPoints& lost);

  [[nodiscard]] const std::vector<std::uint64_t>& counts() const override { return counts_; }
  void for_each(std::uint32_t list, std::uint64_t first, std::uint64_t end, const Visit& visit) const override;
  [[nodiscard]] std::vector<RestartTuple> restarts() const override { return restarts_; }
  [[nodiscard]] std::vector<SeriesFile> files() const override;

 private:
  struct Entry {
    ListedPoint point;
    std::optional<std::uint64_t> logged_item{};
  };

  struct File {
    std::int32_t precedence;
    std::vector<Entry> entries{};
  };

  void add_logged(const Series& series, std::uint64_t series_id, const LostPoints& lost);
  [[nodiscard]] std::vector<Entry*> take_abandoned();
  void sort_by_step(std::vector<Entry*> remaining);

  std::vector<File> files_;
  std::vector<RestartTuple> restarts_;
  std::vector<std::vector<Entry*>> lists_{kFirstFileList};
  std::vector<std::uint64_t> counts_;
};

}  // namespace runboard::clickhouse
