// How each attempt stands: live, finished, died or silent. docs/jobs.md gives the rule in words.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <mutex>

#include "course.h"
#include "job_settings.h"

namespace runboard::hparams {

using StandingsById = std::map<std::uint64_t, JobStanding>;

// Looks at an attempt's logs again only when they have changed. Any thread may call it.
class Standings {
 public:
  explicit Standings(JobSettings& settings) : settings_(&settings) {}

  // Of all attempts, as of now. They point into the snapshot.
  [[nodiscard]] StandingsById of(const Snapshot& snapshot);

 private:
  struct Known {
    std::uint64_t version = 0;
    Course course;
    double last_time = NAN;
    double longest_gap = 0;  // Between two changes that this process has seen.
  };

  JobSettings* settings_;
  std::mutex mutex_;
  std::map<std::uint64_t, Known> known_;  // By the attempt's id.
};

}  // namespace runboard::hparams
