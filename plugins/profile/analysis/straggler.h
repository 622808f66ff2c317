// Who makes whom wait. In a collective, every rank waits for the one that joins last.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/collective_matching.h"

namespace runboard::profile::analysis {

struct Waiting {
  struct Rank {
    double waited_us = 0;  // For the last rank to join.
    double caused_us = 0;  // What each of the others waited for it, on average.
    std::size_t times_last = 0;
    double after_last_us = 0;  // How long those collectives went on once it had joined.
  };

  // `span_us` is how long the steps took. Unless `has_all_ranks`, the job has more than these.
  Waiting(std::span<const Collectives* const> collectives, double span_us, bool has_all_ranks);

  std::vector<Rank> ranks;
  std::size_t matched = 0;  // Collectives that were found on every rank.
  std::optional<std::size_t> straggler;
  std::string verdict;  // Why there is none, in a sentence.
};

}  // namespace runboard::profile::analysis
