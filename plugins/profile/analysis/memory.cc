#include <algorithm>
#include <functional>
#include <limits>
#include <span>

#include "analysis/analysis.h"
#include "analysis/nesting.h"

namespace runboard::profile::analysis {
namespace {

constexpr std::size_t kBins = 1000;
constexpr std::size_t kLargestAllocations = 20;

using Sample = MemoryUse::Sample;

struct Allocators {
  struct Change {
    const Sample* sample;
    Index op_event = kNone;  // The innermost op during which it happened.
  };

  struct Allocator {
    const MemoryUse* use;
    Change peak;
    std::int64_t most_reserved;
    std::vector<Change> largest{};
  };

  explicit Allocators(const Trace& trace) {
    for (const MemoryUse& use : trace.memory) {
      if (use.samples.empty()) continue;
      const Sample& peak = *std::ranges::max_element(use.samples, {}, &Sample::in_use);
      Allocator allocator{&use, {&peak}, std::ranges::max(use.samples, {}, &Sample::reserved).reserved};
      std::vector<const Sample*> largest(std::min(use.samples.size(), kLargestAllocations));
      std::ranges::partial_sort_copy(
          use.samples | std::views::transform([](const Sample& sample) { return &sample; }), largest,
          [](const Sample* a, const Sample* b) { return a->change != b->change ? a->change > b->change : a < b; });
      for (const Sample* sample : largest) {
        if (sample->change > 0) allocator.largest.push_back({sample});
      }
      all.push_back(std::move(allocator));
    }
    std::ranges::stable_sort(all, std::greater(), [](const Allocator& one) { return one.peak.sample->in_use; });
    find_ops(trace);
  }

  void find_ops(const Trace& trace) {
    std::vector<Change*> changes;
    for (Allocator& allocator : all) {
      changes.push_back(&allocator.peak);
      for (Change& change : allocator.largest) changes.push_back(&change);
    }
    std::ranges::sort(changes, {}, [](const Change* change) { return change->sample->time; });
    const auto is_op = [&](Index event) { return trace.kind_of(event).op != kNone; };
    Sweep sweep(trace);
    for (Change* change : changes) {
      change->op_event = sweep.innermost_at({.time = change->sample->time, .track = change->sample->track}, is_op);
    }
  }

  std::vector<Allocator> all;  // The highest peak first.
};

// The lowest, highest and last sample of each stretch of time, so that no spike is lost.
std::vector<Sample> thinned(std::span<const Sample> samples) {
  if (samples.size() <= 3 * kBins) return {samples.begin(), samples.end()};
  const Time width = (samples.back().time - samples.front().time) / static_cast<Time>(kBins) + 1;
  std::vector<Sample> kept{samples.front()};
  for (auto first = samples.begin() + 1; first != samples.end();) {
    const auto end = std::ranges::lower_bound(first, samples.end(), first->time + width, {}, &Sample::time);
    const auto [lowest, highest] = std::ranges::minmax_element(first, end, {}, &Sample::in_use);
    kept.insert(kept.end(), {*std::min(lowest, highest), *std::max(lowest, highest), *(end - 1)});
    first = end;
  }
  return kept;
}

// With one sample on either side, so that the line reaches the edges.
std::span<const Sample> in_window(const Trace& trace, std::span<const Sample> samples, const Request& request) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  const auto micros = [&](const Sample& sample) { return as_micros(sample.time - trace.begin); };
  auto first = std::ranges::lower_bound(samples, request.number<double>("from").value_or(-kEndless), {}, micros);
  auto end =
      std::ranges::upper_bound(first, samples.end(), request.number<double>("to").value_or(kEndless), {}, micros);
  if (first != samples.begin()) --first;
  if (end != samples.end()) ++end;
  return {first, end};
}

void write_change(Json& json, const Trace& trace, const Allocators::Change& change) {
  json.field("time_us", as_micros(change.sample->time - trace.begin));
  json.field("bytes", change.sample->change).field("in_use", change.sample->in_use);
  if (change.op_event == kNone) return;
  const Op& op = trace.ops[trace.kind_of(change.op_event).op];
  json.field("op", op.name).field("category", op.category);
  json.field("window", std::pair(as_micros(trace.events.start[change.op_event] - trace.begin),
                                 as_micros(trace.events.end(change.op_event) - trace.begin)));
}

}  // namespace

void write_memory(Json& json, const Profile& profile, const Request& request) {
  const Trace& trace = profile.trace();
  write_objects(json, "allocators", profile.derived<Allocators>().all, [&](const Allocators::Allocator& allocator) {
    json.field("device", allocator.use->device).field("change_count", allocator.use->samples.size());
    json.field("most_reserved", allocator.most_reserved).field("last_in_use", allocator.use->samples.back().in_use);
    json.key("peak").object([&] { write_change(json, trace, allocator.peak); });
    write_objects(json, "largest", allocator.largest, [&](const auto& change) { write_change(json, trace, change); });
    const auto samples = thinned(in_window(trace, allocator.use->samples, request));
    json.field("time_us", samples | std::views::transform(
                                        [&](const Sample& sample) { return as_micros(sample.time - trace.begin); }));
    json.field("in_use", samples | std::views::transform(&Sample::in_use));
    json.field("reserved", samples | std::views::transform(&Sample::reserved));
  });
}

}  // namespace runboard::profile::analysis
