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

#include "settings/job_settings.h"
#include "status/job_progress.h"
#include "status/siblings.h"
#include "status/writer_clock.h"

namespace runboard::hparams {

using StandingsById = std::map<std::uint64_t, JobStanding>;

// Looks at an attempt's logs again only when they have changed. Any thread may call it.
class Standings {
 public:
  Standings(Host host, JobSettings& settings) : host_(host), settings_(&settings) {}

  // They point into the snapshot.
  [[nodiscard]] StandingsById of(const Snapshot& snapshot, std::span<const Attempt> attempts);
  [[nodiscard]] std::vector<Attempt> dead(const Snapshot& snapshot);

 private:
  struct Known {
    [[nodiscard]] double silence(double now) const { return now - clock.lag() - last_time; }

    std::uint64_t version = 0;
    JobProgress progress;
    double last_time = NAN;
    double longest_gap = 0;  // Between two changes that this process has seen.
    WriterClock clock;
    double next_points_due = 0;  // Of a job that has appeared with old times, and without a local file.
    double undecided_until = 0;  // A job that has just begun is given time to show its clock.
  };

  // These need the lock.
  void bring_up_to_date(const Snapshot& snapshot);
  void judge_all(const Snapshot& snapshot, double now);
  void judge_by_siblings(std::span<const Candidate> candidates, double now);
  void take_change(const Snapshot& snapshot, const Attempt& attempt, double now, Known& known);
  const Known& judge_alone(const Snapshot& snapshot, const Attempt& attempt, double now);

  Host host_;
  JobSettings* settings_;
  std::mutex mutex_;
  std::map<std::uint64_t, Known> known_;  // By the attempt's id.
  StandingsById standings_;               // Without their lead tags.
  std::set<std::uint64_t> dead_;
  bool has_seen_all_loaded_ = false;
  std::uint64_t version_ = 0;
  std::uint64_t catalog_version_ = 0;
  std::chrono::steady_clock::time_point all_due_;
};

}  // namespace runboard::hparams
