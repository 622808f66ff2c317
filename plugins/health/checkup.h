// What is wrong with one attempt, as far as its own logs tell.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "divergence.h"
#include "finding.h"
#include "nonfinite.h"
#include "runboard/data.h"
#include "runboard/series_folds.h"
#include "spikes.h"

namespace runboard::health {

// How far a run has come, by the tag of which it has the most points.
struct Progress {
  std::string tag;
  std::int64_t last_step;
  double seconds_per_point;
  bool has_finished;
};

struct Checkup {
  std::vector<Finding> findings;
  std::optional<Progress> progress;  // Only of a run's latest attempt.
};

// Remembers each series, so that a run that has grown costs only its new points.
class Examiner {
 public:
  [[nodiscard]] Checkup examine(const Snapshot& snapshot, const Attempt& attempt);
  void drop_removed(const Snapshot& snapshot) { watches_.drop_removed(snapshot); }

 private:
  struct Watch {
    void add(const Point& point, Nature nature);

    NonfiniteWatch nonfinite;
    SpikeFinder spikes;
    DivergenceWatch divergence;
  };

  [[nodiscard]] std::vector<Finding> examine_values(std::span<const Series> all);

  SeriesFolds<Watch, Checkpoint::kKept> watches_;
};

}  // namespace runboard::health
