// Which events lie around others, or around a moment.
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

// Visits the chosen events of a track, each after those inside it. For self time, where op_stats has none.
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
    while (!open.empty() && !encloses(events.end(open.back().event), events.start[event], events.end(event))) close();
    if (!open.empty()) open.back().self = std::max<Time>(open.back().self - events.duration[event], 0);
    open.push_back({event, open.empty() ? event : open.front().event, events.duration[event]});
  }
  while (!open.empty()) close();
}

// Goes through each track once, however many moments it is asked about.
class Sweep {
 public:
  explicit Sweep(const Trace& trace) : trace_(&trace), tracks_(trace.tracks.size()) {}

  // Of the chosen events that are under way, or kNone. The moments of a track must ascend, and the choice stay the
  // same.
  [[nodiscard]] Index innermost_at(Moment moment, const std::predicate<Index> auto& is_chosen) {
    const Track& track = trace_->tracks[moment.track];
    const Events& events = trace_->events;
    auto& [passed, open] = tracks_[moment.track];
    for (Index event = track.first_event + passed; event < track.end_event && events.start[event] <= moment.time;
         ++event, ++passed) {
      if (is_chosen(event)) open.push_back(event);
    }
    while (!open.empty() && events.end(open.back()) <= moment.time) open.pop_back();
    return open.empty() ? kNone : open.back();
  }

 private:
  struct Place {
    Index passed = 0;
    std::vector<Index> open;
  };

  const Trace* trace_;
  std::vector<Place> tracks_;
};

}  // namespace runboard::profile::analysis
