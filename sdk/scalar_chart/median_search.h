// Finds where the median of a group's runs is lowest and highest, without working it out at every x.
//
// Over a range of xs, the median is at most the median of the runs' maxima. The search keeps halving the range with the
// highest such bound. For a single x the bound is the median itself, so the first single x that leads is the answer.
#pragma once

#include <span>
#include <vector>

#include "member.h"

namespace runboard::scalar_chart {

// Two of the ascending `xs`, or none if no run has a value at any.
[[nodiscard]] std::vector<double> xs_of_extreme_medians(std::span<const Window> windows, std::span<const double> xs);

}  // namespace runboard::scalar_chart
