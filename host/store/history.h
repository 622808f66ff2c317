// The points of a series by their role. Each is in exactly one of the three columns. The result depends on the input
// alone, so a run that was followed live looks like one that was opened later.
#pragma once

#include <cstdint>
#include <vector>

#include "host/store/column.h"
#include "host/store/stretches.h"
#include "runboard/abi.h"

namespace runboard::host {

struct History {
  [[nodiscard]] std::uint64_t size() const { return main_line.size() + repeats.size() + abandoned.size(); }
  // Whether its steps mostly repeat or cycle, and so say less than the order of writing does.
  [[nodiscard]] bool goes_by_order() const;

  Column main_line;  // One entry a step: of those that are kept, the last.
  Column repeats;    // The others that are kept, by step and then in the order of writing.
  Column abandoned;  // Restart after restart, each ordered as the repeats are.
  std::vector<runboard_restart> restarts;

  std::uint64_t cycled = 0;       // Abandoned by going back to the very beginning.
  std::uint64_t own_repeats = 0;  // Written right after another entry of the same step and track.
  std::uint64_t longest_track = 0;
  std::uint64_t unchanged = 0;  // How far the main line is sure to be that of the history that this was made from.
};

// Extents that need no change are shared with the tracks.
[[nodiscard]] History replay(const SeriesInput& input);

// The same, from the history of another state of the series. Only the steps in which the two differ are merged again.
[[nodiscard]] History replay(const SeriesInput& input, const SeriesInput& known_input, const History& known);

}  // namespace runboard::host
