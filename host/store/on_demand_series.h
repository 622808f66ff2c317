// What the store knows of a series whose points a plugin's source keeps, and gives when asked.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "runboard/abi.h"

namespace runboard::host {

struct OnDemandSeries {
  // An earlier state of the series: its version in the store, its revision in the source, and its current points.
  struct Earlier {
    std::uint64_t version;
    std::uint64_t revision;
    std::uint64_t count;
  };

  // How many of the first current points have not been rewritten since that revision.
  [[nodiscard]] std::uint64_t unchanged_since_revision(std::uint64_t seen) const {
    std::uint64_t count = seen <= revision ? current_count : 0;
    for (const runboard_rewrite& rewrite : rewrites) {
      if (rewrite.revision > seen) count = std::min(count, rewrite.first);
    }
    return count;
  }

  const runboard_on_demand_source* source;
  std::uint64_t id;
  std::uint64_t revision;
  std::uint64_t current_count;
  runboard_census census;
  std::vector<runboard_restart> restarts;
  std::vector<std::uint64_t> file_counts;
  std::vector<runboard_rewrite> rewrites;
  std::vector<std::string> contents;
  std::vector<Earlier> earlier{};  // The last few.
};

}  // namespace runboard::host
