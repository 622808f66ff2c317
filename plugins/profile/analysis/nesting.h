// Self time, for events that are no ops and so have none in op_stats.
#pragma once

#include <algorithm>
#include <concepts>
#include <vector>

#include "trace/trace.h"

namespace runboard::profile::analysis {

struct Nested {
  Index event;
  Index outermost;  // Of the chosen events around it, or itself.
  Time self;        // Without the chosen events inside it.
};

// Visits the chosen events of a track, each after those inside it.
void visit_nested(const Trace& trace, const Track& track, const std::predicate<Index> auto& is_chosen,
                  const std::invocable<const Nested&> auto& visit) {
  const Events& events = trace.events;
  std::vector<Nested> open;
  const auto close = [&] {
    visit(open.back());
    open.pop_back();
  };
  for (const Index event : track.events()) {
    if (!is_chosen(event)) continue;
    const auto encloses = [&](const Nested& outer) {
      return events.end(outer.event) > events.start[event] && events.end(outer.event) >= events.end(event);
    };
    while (!open.empty() && !encloses(open.back())) close();
    if (!open.empty()) open.back().self = std::max<Time>(open.back().self - events.duration[event], 0);
    open.push_back({event, open.empty() ? event : open.front().event, events.duration[event]});
  }
  while (!open.empty()) close();
}

}  // namespace runboard::profile::analysis
