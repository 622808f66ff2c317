// Finds the jobs that fell silent while their siblings went on. docs/jobs.md gives the rule in words.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "status/job_progress.h"

namespace runboard::hparams {

// A job that may be compared with its siblings.
struct Candidate {
  const Attempt* attempt;
  const JobProgress* progress;
};

// The siblings that were at work when a job became overdue, or that ran in turn with it.
struct WentOn {
  std::int64_t median_step;
  double last_time;
};

// By the id of the attempt that they left behind. `candidates` are the latest attempts that have scalars.
[[nodiscard]] std::map<std::uint64_t, WentOn> find_left_behind(std::span<const Candidate> candidates);

}  // namespace runboard::hparams
