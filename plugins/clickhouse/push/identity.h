// Tells whether a job in the logs is one that the database has. A name is not enough: two machines may both have a
// folder "version_0", and a folder may be emptied and used again. Neither may cost the job that was pushed first.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "push/series_sender.h"

namespace runboard::clickhouse {

// A job in the logs. It is valid while its snapshot is.
struct LoggedJob {
  // `prefix` may be empty.
  LoggedJob(const Snapshot& snapshot, std::vector<Attempt> its_attempts, const std::string& prefix);

  [[nodiscard]] const Run& run() const { return attempts.front().run; }
  // For a job that the database does not have. Two pushers of the same logs arrive at the same.
  [[nodiscard]] std::uint64_t new_id() const;

  std::string name;
  std::string origin;
  std::vector<Attempt> attempts;
  std::vector<std::vector<Series>> series;  // Of each attempt, without the derived ones.
  std::vector<std::uint64_t> run_ids;
};

struct PushedJob {
  JobRow row;
  std::map<std::uint64_t, PushedSeries> series{};
};

// Of jobs of one name: whether the logs still have the beginning of the pushed one.
[[nodiscard]] bool is_same_job(const LoggedJob& logged, const PushedJob& pushed);

// Of the same job: whether the logs are an older copy of it.
[[nodiscard]] bool is_behind(const LoggedJob& logged, const PushedJob& pushed);

}  // namespace runboard::clickhouse
