#include "timeline/layout.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace runboard::profile::timeline {
namespace {

std::vector<Index> sorted_indices(std::size_t count, const auto& key_of) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::stable_sort(indices, {}, key_of);
  return indices;
}

Events as_events(const std::vector<Step>& steps) {
  Events events;
  events.kind =
      sorted_indices(steps.size(), [&](Index step) { return std::pair(steps[step].start, -steps[step].duration); });
  for (const Index step : events.kind) {
    events.start.push_back(steps[step].start);
    events.duration.push_back(steps[step].duration);
  }
  return events;
}

Counter as_counter(const MemoryUse& use) {
  Counter counter{.process = kNone, .name = use.device};
  counter.times.reserve(use.samples.size());
  counter.values.reserve(use.samples.size());
  for (const MemoryUse::Sample& sample : use.samples) {
    counter.times.push_back(sample.time);
    counter.values.push_back(static_cast<double>(sample.in_use));
  }
  return counter;
}

}  // namespace

Layout::Layout(const Trace& source)
    : trace(source),
      steps(as_events(trace.steps)),
      step_rows(steps, 0, steps.size()),
      flows_by_arrival(sorted_indices(trace.flows.size(), [&](Index flow) { return trace.flows[flow].to.time; })),
      totals_by_name(trace) {
  for (const Track& track : trace.tracks) tracks.emplace_back(trace.events, track.first_event, track.end_event);
  for (const MemoryUse& use : trace.memory) memory.push_back(as_counter(use));
  for (const Counter& counter : trace.counters) gauges.emplace_back(counter);
  for (const Counter& counter : memory) gauges.emplace_back(counter);
}

}  // namespace runboard::profile::timeline
