// Finds where a group's line and band reach their extremes in a bin, when its runs log at different xs.
//
// Working the group out at each x would cost places times runs. But between two of its places a run is a straight line,
// so the sums over all runs are polynomials that each place changes by one run's term. They round worse than a direct
// sum, so they only choose the xs, at which the group is then worked out exactly. A median has no such sums, and
// is searched for: see median_search.h.
#pragma once

#include <span>
#include <vector>

#include "group_line.h"

namespace runboard::scalar_chart {

// Ascending.
[[nodiscard]] std::vector<double> telling_xs(std::span<const Window> windows, Center center, Band band);

}  // namespace runboard::scalar_chart
