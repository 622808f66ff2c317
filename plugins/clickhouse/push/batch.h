// Gathers rows into large inserts, and sends each while the next is gathered. Belongs to one thread.
//
// No row is stored before those that it tells of, provided that they were added first.
#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <span>
#include <string>

#include "database.h"
#include "rows.h"

namespace runboard::clickhouse {

class Batch {
 public:
  // After each insert, `on_stored` is told how many points and jobs it had.
  Batch(Database& database, std::function<void(std::uint64_t points, std::uint64_t jobs)> on_stored)
      : database_(&database), on_stored_(std::move(on_stored)) {}

  // These four throw DatabaseError if an earlier insert has failed.
  void add(const PointRow& row);
  void add(const TensorRow& row);
  // They go into one insert, and so are stored all or none.
  void add(std::span<const SeriesRow* const> rows);
  void add(const JobRow& row);

  // Returns once all is stored. Throws DatabaseError.
  void finish();

 private:
  struct Rows {
    std::string tensors;
    std::string points;
    std::string series;
    std::string jobs;
    std::uint64_t point_count = 0;
    std::uint64_t job_count = 0;
  };

  void send_if_full();
  void send();
  void wait();

  Database* database_;
  std::function<void(std::uint64_t, std::uint64_t)> on_stored_;
  Rows open_;
  Rows under_way_;
  std::future<void> sending_;  // Its destructor waits, so it must go before the rows do.
};

}  // namespace runboard::clickhouse
