// Brings the database's copy of a series up to date.
#pragma once

#include <cstdint>

#include "database.h"
#include "push/batch.h"
#include "push/point_lists.h"
#include "runboard/job_table.h"

namespace runboard::clickhouse {

// The row that a series has in the database, and what this process knows of the logs that it came from.
struct PushedSeries {
  SeriesRow row;
  std::uint64_t version = 0;  // These two are 0 unless this process has sent the series.
  std::uint64_t epoch = 0;
};

class SeriesSender {
 public:
  SeriesSender(const LoggedJob& job, JobTable table, Database& database, std::uint64_t revision, Batch& batch)
      : job_(&job), table_(table), database_(&database), revision_(revision), batch_(&batch) {}

  // Adds the points and tensors that differ to the batch, and updates `pushed`, whose row must have its ids and its
  // attempt. Returns whether that row has changed, and is to be sent too. Throws OutOfReach.
  [[nodiscard]] bool send(const LoggedAttempt& attempt, const Series& series, PushedSeries& pushed) const;

 private:
  // With `only_grows`, the stored lists are known to begin the new ones.
  void send_lists(const PointLists& lists, bool only_grows, SeriesRow& row) const;
  void send_list(const PointLists& lists, std::uint32_t list, std::uint64_t shared, SeriesRow& row) const;
  void send_tensor(const Series& series, const ListedPoint& point, const Point& logged, SeriesRow& row) const;
  [[nodiscard]] TensorRow tensor_in_logs(const Series& series, const Point& logged) const;
  [[nodiscard]] TensorRow tensor_in_database(std::uint64_t job_id, std::uint64_t series_id, const Point& lost) const;
  void describe(const LoggedAttempt& attempt, const Series& series, SeriesRow& row) const;

  const LoggedJob* job_;
  JobTable table_;
  Database* database_;
  std::uint64_t revision_;
  Batch* batch_;
};

}  // namespace runboard::clickhouse
