// What the events in an area add up to, by name.
#pragma once

#include <span>

#include "runboard/json.h"
#include "timeline/layout.h"

namespace runboard::profile::timeline {

// Of an event that crosses an edge, only the time inside counts.
[[nodiscard]] Json totals_json(const Layout& layout, std::span<const Index> tracks, Time from, Time to);

}  // namespace runboard::profile::timeline
