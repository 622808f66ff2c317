// What the events of each name add up to, so that one of them can be compared with the rest.
#pragma once

#include <cstddef>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "trace/trace.h"

namespace runboard::profile::timeline {

class Namesakes {
 public:
  struct Group {
    std::size_t count = 0;
    double total = 0;  // A sum of times can overflow.
    Index longest = kNone;
  };

  explicit Namesakes(const Trace& trace) {
    std::unordered_map<std::string_view, Index> by_name;
    group_of_kind_.reserve(trace.kinds.size());
    for (const Kind& kind : trace.kinds) {
      group_of_kind_.push_back(by_name.try_emplace(kind.name, static_cast<Index>(by_name.size())).first->second);
    }
    groups_.resize(by_name.size());
    const auto& durations = trace.events.duration;
    for (Index event = 0; event < trace.events.size(); ++event) {
      Group& group = groups_[group_of_kind_[trace.events.kind[event]]];
      if (group.count++ == 0 || durations[event] > durations[group.longest]) group.longest = event;
      group.total += static_cast<double>(durations[event]);
    }
  }

  [[nodiscard]] const Group& of_kind(Index kind) const { return groups_[group_of_kind_[kind]]; }

 private:
  std::vector<Index> group_of_kind_;
  std::vector<Group> groups_;
};

}  // namespace runboard::profile::timeline
