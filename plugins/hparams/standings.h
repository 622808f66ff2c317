// How each attempt stands: live, finished, died or silent. docs/jobs.md gives the rule in words.
#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "course.h"
#include "job_settings.h"

namespace runboard::hparams {

using StandingsById = std::map<std::uint64_t, JobStanding>;

// Looks at an attempt's logs again only when they have changed. Any thread may call it.
class Standings {
 public:
  explicit Standings(JobSettings& settings) : settings_(&settings) {}

  // They point into the snapshot.
  [[nodiscard]] StandingsById of(const Snapshot& snapshot, std::span<const Attempt> attempts);
  [[nodiscard]] std::vector<Attempt> dead(const Snapshot& snapshot);

 private:
  struct Known {
    std::uint64_t version = 0;
    Course course;
    double last_time = NAN;
    double longest_gap = 0;  // Between two changes that this process has seen.
  };

  // These need the lock.
  void bring_up_to_date(const Snapshot& snapshot);
  void judge_all(const Snapshot& snapshot, double now);
  const Known& judge_alone(const Snapshot& snapshot, const Attempt& attempt, double now);

  JobSettings* settings_;
  std::mutex mutex_;
  std::map<std::uint64_t, Known> known_;  // By the attempt's id.
  StandingsById standings_;               // Without their lead tags.
  std::set<std::uint64_t> dead_;
  std::uint64_t version_ = 0;
  std::uint64_t catalog_version_ = 0;
  std::chrono::steady_clock::time_point all_due_;
};

}  // namespace runboard::hparams
