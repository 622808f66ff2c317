// A series in the form of the lists that the database keeps. rows.h says which those are.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "rows.h"

namespace runboard::clickhouse {

// The position is left at 0.
[[nodiscard]] ListedPoint as_listed(const Series& series, std::uint64_t series_id, const Point& point, Points role);

class PointLists {
 public:
  // `logged` is null for a point that only the database has.
  using Visit = std::function<void(const ListedPoint&, const Point* logged)>;

  PointLists() = default;
  PointLists(const PointLists&) = delete;
  PointLists& operator=(const PointLists&) = delete;
  virtual ~PointLists() = default;

  // Of each list.
  [[nodiscard]] virtual const std::vector<std::uint64_t>& counts() const = 0;
  // Visits the positions from `first` up to `end`.
  virtual void for_each(std::uint32_t list, std::uint64_t first, std::uint64_t end, const Visit& visit) const = 0;
  [[nodiscard]] virtual std::vector<RestartTuple> restarts() const = 0;
  // In the order of writing.
  [[nodiscard]] virtual std::vector<SeriesFile> files() const = 0;
};

// The lists of a series whose points are all in the logs.
class LoggedLists final : public PointLists {
 public:
  // Its first `in_order` points are known to have been written in the order of their steps.
  LoggedLists(const Series& series, std::uint64_t series_id, std::uint64_t in_order);

  [[nodiscard]] const std::vector<std::uint64_t>& counts() const override { return counts_; }
  void for_each(std::uint32_t list, std::uint64_t first, std::uint64_t end, const Visit& visit) const override;
  [[nodiscard]] std::vector<RestartTuple> restarts() const override;
  [[nodiscard]] std::vector<SeriesFile> files() const override { return series_->files(); }

 private:
  const Series* series_;
  std::uint64_t series_id_;
  std::vector<std::uint64_t> counts_;
};

}  // namespace runboard::clickhouse
