// A job in the logs, and the ids that it gets in a database.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runboard/data.h"

namespace runboard::clickhouse {

// It is valid while its snapshot is.
struct LoggedJob {
  // `prefix` may be empty.
  LoggedJob(const Snapshot& snapshot, std::vector<Attempt> its_attempts, const std::string& prefix);

  [[nodiscard]] const Run& run() const { return attempts.front().run; }
  // For a job that the database does not have. Two pushers of the same logs arrive at the same, and so does one that
  // is started again.
  [[nodiscard]] std::uint64_t new_id() const;

  std::string name;
  std::string origin;
  std::vector<Attempt> attempts;
  std::vector<std::vector<Series>> series;  // Of each attempt, without the derived ones.
  std::vector<std::uint64_t> run_ids;
};

[[nodiscard]] std::uint64_t series_id_of(std::uint64_t job_id, std::uint64_t attempt, const Series& series);

}  // namespace runboard::clickhouse
