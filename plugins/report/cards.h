// The charts that the Scalars tab makes of the tags: families and tags of one name share one.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "view.h"

namespace runboard::report {

// `index` is the answer of the tab's route. Only the `wanted` tags count. The `usual` ones come first, then the other
// results, and last the timings.
[[nodiscard]] std::vector<ChartPlan> cards_of(std::string_view index, const std::set<std::string_view>& wanted,
                                              std::span<const std::string> usual);

}  // namespace runboard::report
