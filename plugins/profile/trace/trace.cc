#include "trace/trace.h"

#include <algorithm>

namespace runboard::profile {

Index Trace::track_of(Index event) const {
  return static_cast<Index>(std::ranges::upper_bound(tracks, event, {}, &Track::end_event) - tracks.begin());
}

// Room for what the tools derive is set aside at once, so that opening one never breaks the budget.
std::size_t Trace::bytes() const {
  // An event has a place in a row, and in each of the searches that are kept.
  constexpr std::size_t kEventBytes = 2 * ((2 * sizeof(Time)) + (2 * sizeof(Index)));
  // A sample is in a pyramid of extremes too, and one of memory makes two counters.
  constexpr std::size_t kSampleBytes = sizeof(Time) + sizeof(double) + 4;
  // A kind, an op, a step or a track has a row in some tables, with a copy of its name.
  constexpr std::size_t kRowBytes = 256;
  // Each module has its timings, and one at a time is parsed and laid out.
  constexpr std::size_t kGraphPerProtoByte = 4;

  std::size_t sum = texts.bytes() + header.size() + (events.size() * kEventBytes);
  sum += flows.size() * (sizeof(Flow) + sizeof(Index));
  sum += (kinds.size() + ops.size() + steps.size() + tracks.size()) * kRowBytes;
  for (const Kind& kind : kinds) sum += kind.bytes() + kind.name.size();
  for (const Counter& counter : counters) sum += counter.name.size() + (counter.times.size() * kSampleBytes);
  for (const MemoryUse& use : memory) sum += use.samples.size() * (sizeof(MemoryUse::Sample) + (2 * kSampleBytes));
  std::size_t largest_module = 0;
  for (const HloModule& module : hlo_modules) {
    sum += 2 * module.proto.size();
    largest_module = std::max(largest_module, module.proto.size());
  }
  for (const Op& op : ops) sum += sizeof op + (2 * op.name.size());
  for (const Step& step : steps) sum += 2 * step.bytes();
  return sum + (largest_module * kGraphPerProtoByte) + (tracks.size() * sizeof(Track));
}

}  // namespace runboard::profile
