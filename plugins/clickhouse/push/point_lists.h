// A series in the form of the lists that the database keeps. rows.h says which those are.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "push/logged_job.h"
#include "rows.h"

namespace runboard::clickhouse {

// The position is left at 0.
[[nodiscard]] ListedPoint as_listed(const LoggedJob& job, const Series& series, std::uint64_t series_id,
                                    const Point& point, Points role);

class PointLists {
 public:
  using Visit = std::function<void(const ListedPoint&, const Point& logged)>;

  // Its first `in_order` points are known to have been written in the order of their steps.
  PointLists(const LoggedJob& job, const Series& series, std::uint64_t series_id, std::uint64_t in_order);

  [[nodiscard]] const Series& series() const { return *series_; }
  // Of each list.
  [[nodiscard]] const std::vector<std::uint64_t>& counts() const { return counts_; }
  // Visits the positions from `first` up to `end`.
  void for_each(std::uint32_t list, std::uint64_t first, std::uint64_t end, const Visit& visit) const;

 private:
  const LoggedJob* job_;
  const Series* series_;
  std::uint64_t series_id_;
  std::vector<std::uint64_t> counts_;
};

}  // namespace runboard::clickhouse
