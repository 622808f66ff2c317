// What is wrong with one attempt, as far as its own logs tell.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runboard/data.h"
#include "runboard/json.h"
#include "runboard/series_folds.h"
#include "spikes.h"

namespace runboard::health {

struct Finding {
  std::string_view kind;
  std::optional<std::string> tag;
  std::optional<std::int64_t> step;
  Json details;  // More fields, which depend on the kind.
};

// How far a run has come, by the tag of which it has the most points.
struct Progress {
  std::string tag;
  std::int64_t last_step;
  double seconds_per_point;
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
    std::optional<Point> first_nonfinite;
    SpikeFinder finder;
  };

  SeriesFolds<Watch, Checkpoint::kKept> watches_;
};

}  // namespace runboard::health
