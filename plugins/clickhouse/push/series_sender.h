// Brings the database's copy of a series up to date.
#pragma once

#include <cstdint>

#include "push/batch.h"
#include "push/merged_lists.h"
#include "runboard/job_table.h"

namespace runboard::clickhouse {

// The row that a series has in the database, and what this process knows of the logs that it came from.
struct PushedSeries {
  SeriesRow row;
  std::uint64_t version = 0;  // 0 unless this process has compared the row with the logs.
  std::uint64_t epoch = 0;    // 0 unless it has found all of the row's points there.
};

// Each method adds what differs to the batch, and updates `pushed`, whose row must have its ids and its attempt.
// They throw OutOfReach.
class SeriesSender {
 public:
  SeriesSender(JobTable table, std::uint64_t revision, Batch& batch)
      : table_(table), revision_(revision), batch_(&batch) {}

  void send(const Series& series, PushedSeries& pushed) const;
  // For a series of which the logs lack these points.
  void send_merged(const Series& series, const LostPoints& lost, PushedSeries& pushed) const;
  // For a series whose other points now belong to another attempt or tag.
  void keep_only(const LostPoints& lost, PushedSeries& pushed) const;
  void remove(PushedSeries& pushed) const;

 private:
  // `series` has the tensors of the logged points. With `only_grows`, the stored lists are known to begin the new ones.
  void send_lists(const PointLists& lists, const Series* series, bool only_grows, SeriesRow& row) const;
  void send_list(const PointLists& lists, std::uint32_t list, std::uint64_t shared, const Series* series,
                 SeriesRow& row) const;
  void send_tensor(const Series& series, const ListedPoint& point, const Point& logged, SeriesRow& row) const;
  void describe(const Series& series, SeriesRow& row) const;
  void store_if_changed(SeriesRow& row, const std::string& before) const;

  JobTable table_;
  std::uint64_t revision_;
  Batch* batch_;
};

}  // namespace runboard::clickhouse
