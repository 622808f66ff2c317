#include "trace/trace.h"

#include <algorithm>

namespace runboard::profile {

Index Trace::track_of(Index event) const {
  return static_cast<Index>(std::ranges::upper_bound(tracks, event, {}, &Track::end_event) - tracks.begin());
}

std::size_t Trace::bytes() const {
  // Its columns, and about as much again for what the tools derive.
  constexpr std::size_t kEventBytes = 2 * (2 * sizeof(Time) + 2 * sizeof(Index));
  std::size_t sum = texts.bytes() + (events.size() * kEventBytes) + (flows.size() * sizeof(Flow)) + header.size();
  for (const Kind& kind : kinds) sum += kind.bytes();
  for (const Counter& counter : counters)
    sum += counter.name.size() + (counter.times.size() * (sizeof(Time) + sizeof(double)));
  for (const MemoryUse& use : memory) sum += use.samples.size() * sizeof(MemoryUse::Sample);
  for (const HloModule& module : hlo_modules) sum += module.proto.size();
  for (const Op& op : ops) sum += sizeof op + op.name.size();
  for (const Step& step : steps) sum += step.bytes();
  return sum + (tracks.size() * sizeof(Track));
}

}  // namespace runboard::profile
