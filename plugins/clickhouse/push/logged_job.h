// A job in the logs, and the ids that it gets in a database.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "rows.h"
#include "runboard/host.h"

namespace runboard::clickhouse {

struct LoggedFile {
  FileTuple facts;
  std::int32_t precedence;
  bool is_lost;  // It is gone from the logs, and has been put back from the database.
};

struct LoggedAttempt {
  Attempt about;
  std::vector<Series> series;  // Without the derived ones.
  std::vector<LoggedFile> files;
};

// For each tensor of a lost file, by its item: the series that it is stored under.
using LostTensors = std::map<std::uint64_t, std::uint64_t>;

struct LoggedJob {
  // `prefix` may be empty.
  LoggedJob(const Host& host, Snapshot its_snapshot, const std::vector<Attempt>& its_attempts,
            const std::string& prefix);

  [[nodiscard]] const Run& run() const { return attempts.front().about.run; }
  // For a job that the database does not have. Two pushers of the same logs arrive at the same, and so does one that
  // is started again.
  [[nodiscard]] std::uint64_t new_id() const;
  [[nodiscard]] std::multiset<std::uint64_t> file_ids() const;
  // The same job, as a snapshot from runboard_log_files' restore() has it.
  [[nodiscard]] LoggedJob as_restored(const Host& host, const runboard_snapshot* restored,
                                      std::shared_ptr<const LostTensors> tensors) const;

  std::string name;
  std::string origin;
  std::vector<std::uint64_t> run_ids;
  Snapshot snapshot;
  std::shared_ptr<const runboard_snapshot> restored_snapshot;  // Null for the logs as they are.
  std::vector<LoggedAttempt> attempts;
  std::shared_ptr<const LostTensors> lost_tensors = std::make_shared<const LostTensors>();
};

[[nodiscard]] std::uint64_t series_id_of(std::uint64_t job_id, std::uint64_t attempt, const Series& series);

}  // namespace runboard::clickhouse
