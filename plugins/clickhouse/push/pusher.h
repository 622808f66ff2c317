// Brings a database up to date with the logs, round after round. Belongs to one thread.
//
// It keeps nothing on disk. What the database has is read from there, and read again when another pusher has changed
// it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "push/comparison.h"
#include "push/restorer.h"
#include "runboard/host.h"
#include "runboard/job_table.h"
#include "schema.h"

namespace runboard::clickhouse {

struct PushProgress {
  std::uint64_t points = 0;  // These two have been stored.
  std::uint64_t jobs = 0;
  std::uint64_t jobs_compared = 0;
  std::uint64_t jobs_to_compare = 0;
};

class Pusher {
 public:
  Pusher(Host host, JobTable table, Database& database, Shards shards, std::string prefix)
      : host_(host),
        table_(table),
        database_(&database),
        shards_(shards),
        prefix_(std::move(prefix)),
        restorer_(host, database) {}

  using OnProgress = std::function<void(const PushProgress&)>;

  // Sends what has changed since the last round. Throws OutOfReach, after which the next round compares all jobs anew.
  PushProgress push(const OnProgress& on_progress);

  // Has the next round look at the unchanged jobs too, whose files of hyperparameters may have changed.
  void compare_all_next() {
    version_ = 0;
    job_versions_.clear();
  }

 private:
  struct Round;
  struct Plan;

  [[nodiscard]] std::vector<std::vector<Attempt>> changed_jobs(const Snapshot& snapshot);
  void push_some(std::span<const LoggedJob> jobs, Round& round);
  [[nodiscard]] std::vector<PushedJob*> related_jobs(std::span<const LoggedJob> jobs, const Round& round);
  void load_series(std::span<const std::uint64_t> job_ids);
  [[nodiscard]] std::optional<Plan> plan_for(const LoggedJob& job, std::span<PushedJob* const> related);
  [[nodiscard]] std::optional<Plan> plan_by_points(const LoggedJob& job, std::span<PushedJob* const> related);
  void send_all_series(const LoggedJob& job, PushedJob& pushed, const std::set<TagKey>& left_alone,
                       std::uint64_t revision, Batch& batch);
  void push_job(const LoggedJob& job, Plan plan, Round& round);

  Host host_;
  JobTable table_;
  Database* database_;
  Shards shards_;
  std::string prefix_;
  Restorer restorer_;
  std::uint64_t version_ = 0;                            // Of the last round's snapshot.
  std::map<std::uint64_t, std::uint64_t> job_versions_;  // By the host's id, at the job's last push.
  std::map<std::uint64_t, PushedJob> pushed_;            // By the database's id.
  std::set<std::string> told_behind_;
};

}  // namespace runboard::clickhouse
