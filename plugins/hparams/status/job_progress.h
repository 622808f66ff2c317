// What an attempt's own logs say about how far it has come, and how far it meant to go.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runboard/job_table.h"
#include "settings/value.h"

namespace runboard::hparams {

// An attempt that is short of its declared length.
struct Shortfall {
  Death unit;
  double reached;
  double expected;
};

struct JobProgress {
  std::optional<JobStatus> outcome{};  // Finished or died.
  std::optional<Shortfall> shortfall{};
  std::optional<std::int64_t> step{};  // The highest.

  // The scalar with the most points, or a loss that has over half as many. Empty if the attempt has no scalars.
  std::string lead_tag{};
  std::int64_t lead_step = 0;
  std::uint64_t lead_points = 0;
  double seconds_per_point = 0;

  double longest_pause = 0;  // In seconds, around its last evaluations.
  double quiet_seconds = 0;  // For which it may train and write nothing.

  // Whether it has an end of its own that need not be its siblings': early stopping, or a test after training.
  bool may_end_early = false;
  bool ends_with_validation = false;  // As a job does that stops early.
  std::string length_settings{};      // Jobs in which these differ are not meant to be equally long.
};

[[nodiscard]] JobProgress progress_of(const Snapshot& snapshot, const Attempt& attempt, const Values& settings);

}  // namespace runboard::hparams
