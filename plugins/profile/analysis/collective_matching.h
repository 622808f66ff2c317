// Which collectives of several ranks are one and the same. Those end together, and ranks may have others that they do
// not share, so their order alone does not tell.
#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/coverage.h"

namespace runboard::profile::analysis {

// One rank's, by the name of their step and their own, each list by start.
using Collectives = std::map<std::pair<std::string, std::string>, Intervals>;

// Each result is one collective: its time on every rank, by the first rank's clock. The clocks need not agree.
[[nodiscard]] std::vector<Intervals> match_collectives(std::span<const Collectives* const> ranks);

}  // namespace runboard::profile::analysis
