// Brings the database's copy of one series up to date with the logs.
#pragma once

#include <cstdint>

#include "push/batch.h"

namespace runboard::clickhouse {

// The row that a series has in the database, and what this process knows of the logs that it came from.
struct PushedSeries {
  SeriesRow row;
  std::uint64_t version = 0;  // These two are 0 unless this process has compared the row with the logs.
  std::uint64_t epoch = 0;
};

// Adds what differs to the batch, and updates `pushed`, whose row must have its ids and its attempt. Its rows get
// `revision`. Throws OutOfReach.
void send_series(const Series& series, PushedSeries& pushed, std::uint64_t revision, Batch& batch);

}  // namespace runboard::clickhouse
