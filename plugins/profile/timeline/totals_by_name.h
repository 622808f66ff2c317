// What the events of each name add up to, so that one of them can be compared with the rest.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "trace/trace.h"

namespace runboard::profile::timeline {

class TotalsByName {
 public:
  struct Group {
    std::size_t count = 0;
    double total = 0;  // A sum of times can overflow.
    Index longest = kNone;
  };

  explicit TotalsByName(const Trace& trace) {
    // A kernel may have the name of the call that launches it, and of the annotation around that.
    std::map<std::tuple<std::string_view, std::string_view, bool>, Index> known;
    name_of_kind_.reserve(trace.kinds.size());
    for (const Kind& kind : trace.kinds) {
      const auto next = static_cast<Index>(known.size());
      name_of_kind_.push_back(known.try_emplace({kind.name, kind.category, kind.is_kernel}, next).first->second);
    }
    groups_.resize(2 * known.size());
    const auto& durations = trace.events.duration;
    for (const Track& track : trace.tracks) {
      for (const Index event : track.events()) {
        Group& group = groups_[place_of(trace, track, event)];
        ++group.count;
        if (group.count == 1 || durations[event] > durations[group.longest]) group.longest = event;
        group.total += static_cast<double>(durations[event]);
      }
    }
  }

  [[nodiscard]] const Group& of(const Trace& trace, const Track& track, Index event) const {
    return groups_[place_of(trace, track, event)];
  }

 private:
  [[nodiscard]] std::size_t place_of(const Trace& trace, const Track& track, Index event) const {
    const bool is_on_host = trace.hardware_of(track) == Hardware::kHost;
    return (2 * std::size_t{name_of_kind_[trace.events.kind[event]]}) + (is_on_host ? 0 : 1);
  }

  std::vector<Index> name_of_kind_;
  std::vector<Group> groups_;  // For each name, those on the host and then those on accelerators.
};

}  // namespace runboard::profile::timeline
