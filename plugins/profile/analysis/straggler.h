// Who makes whom wait. A collective ends on all ranks together, so it is shortest on the rank that joined it last.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/coverage.h"

namespace runboard::profile::analysis {

// One rank's, by the name of their step and their own, each list by start.
using Collectives = std::map<std::pair<std::string, std::string>, Intervals>;

struct Waiting {
  struct Rank {
    double waited_us = 0;  // For the last rank to join.
    double caused_us = 0;  // What each of the others waited for it, on average.
    std::size_t times_last = 0;
  };

  // `span_us` is how long the steps took. The ranks' clocks need not agree.
  Waiting(std::span<const Collectives* const> collectives, double span_us);

  std::vector<Rank> ranks;
  std::size_t matched = 0;  // Collectives that were found on every rank.
  std::optional<std::size_t> straggler;
  std::string verdict;  // Why there is none, in a sentence.
};

}  // namespace runboard::profile::analysis
