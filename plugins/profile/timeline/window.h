// What is on screen: some rows of some lanes, between two times. docs/profile-timeline.md has the answer's shape.
#pragma once

#include <span>

#include "runboard/json.h"
#include "timeline/layout.h"
#include "timeline/pieces.h"
#include "timeline/search.h"

namespace runboard::profile::timeline {

struct LaneRows {
  Index lane;
  Index first_row;
  Index row_count;
};

// `matches` is null if nothing is searched for.
[[nodiscard]] Json window_json(const Layout& layout, const Window& window, std::span<const LaneRows> lanes,
                               const Matches* matches);

}  // namespace runboard::profile::timeline
