#include "timeline/outline.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "timeline/layout.h"

namespace runboard::profile::timeline {
namespace {

constexpr std::size_t kActivityBins = 400;
// An outlier is this many times further from the middle half of the events than that half is long, and a minute at
// least.
constexpr double kOutlierFactor = 100;
constexpr double kLeastOutlierDistance = 60e9;
constexpr Index kQuartileSamples = 4096;

struct Span {
  Time from;
  Time to;
};

// One instant on a track of its own, such as PyTorch's "Record Window End", long after the work.
bool is_mere_mark(const Trace& trace, const Track& track) {
  return track.events().size() == 1 && trace.events.duration[track.first_event] == 0;
}

// The trace without mere marks, and without its outliers, one of which would squeeze all the rest into a pixel.
Span busy_span(const Trace& trace) {
  const Events& events = trace.events;
  if (events.size() == 0) return {trace.begin, trace.end};
  std::vector<Time> starts;
  const std::size_t stride = events.size() / kQuartileSamples + 1;
  for (std::size_t event = 0; event < events.size(); event += stride) starts.push_back(events.start[event]);
  std::ranges::sort(starts);
  const Span middle{starts[starts.size() / 4], starts[(starts.size() - 1) * 3 / 4]};
  const auto reach = static_cast<Time>(std::clamp(static_cast<double>(middle.to - middle.from) * kOutlierFactor,
                                                  kLeastOutlierDistance, static_cast<double>(kMaxTime)));
  const auto is_near = [&](Time time) { return middle.from - time <= reach && time - middle.to <= reach; };

  Span busy = middle;
  const auto include = [&](Time time) {
    if (is_near(time)) busy = {std::min(busy.from, time), std::max(busy.to, time)};
  };
  for (const Counter& counter : trace.counters) std::ranges::for_each(counter.times, include);
  for (const Track& track : trace.tracks) {
    if (is_mere_mark(trace, track)) continue;
    for (const Index event : track.events()) {
      include(events.start[event]);
      include(events.end(event));
    }
  }
  return busy;
}

// How many events start in each equal part of `span`.
std::vector<Index> activity(const Events& events, Span span) {
  std::vector<Index> counts(kActivityBins);
  const double scale = kActivityBins / (static_cast<double>(span.to - span.from) + 1);
  for (const Time start : events.start) {
    if (start < span.from || start > span.to) continue;
    ++counts[std::min(static_cast<std::size_t>(static_cast<double>(start - span.from) * scale), kActivityBins - 1)];
  }
  return counts;
}

// Puts ids that are numbers in their order.
auto order_of(const auto& part) { return std::tuple(part.sort_index, part.id.size(), std::string_view(part.id)); }

void write_slices(Json& json, Index lane, std::string_view key, std::string_view name, const Rows& rows) {
  json.field("id", lane).field("key", key).field("name", name);
  json.field("rows", rows.size()).field("count", rows.all().size());
}

void write_gauge(Json& json, const Layout& layout, Index lane) {
  const Gauge& gauge = layout.gauges[lane - layout.first_gauge_lane()];
  const Counter& counter = gauge.counter();
  const Extremes extremes = gauge.extremes(0, counter.values.size());
  json.field("type", counter.process == kNone ? "memory" : "counter");
  json.field("id", lane).field("key", '#' + counter.name).field("name", counter.name);
  json.field("rows", 1).field("count", counter.values.size()).field("low", extremes.low).field("high", extremes.high);
}

void write_lane(Json& json, const Layout& layout, Index lane) {
  json.object([&] {
    if (lane < layout.step_lane()) {
      const Track& track = layout.trace.tracks[lane];
      json.field("type", "track");
      write_slices(json, lane, track.id, track.name, layout.tracks[lane]);
    } else if (lane == layout.step_lane()) {
      json.field("type", "steps");
      write_slices(json, lane, "steps", "Steps", layout.step_rows);
    } else {
      write_gauge(json, layout, lane);
    }
  });
}

// The accelerators come first, since a host can have hundreds of threads.
enum class Tier : std::uint8_t { kDevice, kMemory, kHost, kMarks };

Tier tier_of(const Process& process) { return process.hardware == Hardware::kHost ? Tier::kHost : Tier::kDevice; }

// A process, or the memory of all allocators.
struct Group {
  Process process;
  Tier tier = Tier::kMarks;
  std::vector<Index> lanes{};
};

// Those that have something to show, in the page's order.
std::vector<Group> groups_of(const Layout& layout) {
  const Trace& trace = layout.trace;
  std::vector<Group> groups;
  for (const Process& process : trace.processes) groups.push_back({.process = process});
  groups.push_back({.process = {.id = "#memory", .name = "Memory"}});

  for (Index lane = 0; lane < layout.step_lane(); ++lane) {
    const Track& track = trace.tracks[lane];
    if (track.events().empty()) continue;
    Group& group = groups[track.process];
    group.lanes.push_back(lane);
    if (!is_mere_mark(trace, track)) group.tier = tier_of(group.process);
  }
  for (Group& group : groups) {
    std::ranges::sort(group.lanes, {}, [&](Index lane) { return order_of(trace.tracks[lane]); });
  }
  for (Index lane = layout.first_gauge_lane(); lane < layout.lane_count(); ++lane) {
    const Counter& counter = layout.gauges[lane - layout.first_gauge_lane()].counter();
    if (counter.values.empty()) continue;
    Group& group = counter.process == kNone ? groups.back() : groups[counter.process];
    group.lanes.push_back(lane);
    group.tier = counter.process == kNone ? Tier::kMemory : tier_of(group.process);
  }
  std::erase_if(groups, [](const Group& group) { return group.lanes.empty(); });
  std::ranges::sort(groups, {}, [](const Group& group) { return std::pair(group.tier, order_of(group.process)); });
  return groups;
}

}  // namespace

Outline::Outline(const Profile& profile) {
  const Trace& trace = profile.trace();
  const auto& layout = profile.derived<Layout>();
  const Span busy = busy_span(trace);
  json.object([&] {
    json.field("origin", std::to_string(trace.begin + trace.clock_offset)).field("rank", trace.rank);
    json.field("duration", trace.end - trace.begin);
    json.field("busy", std::pair(busy.from - trace.begin, busy.to - trace.begin));
    json.field("activity", activity(trace.events, busy));
    json.key("lanes").array([&] {
      if (layout.steps.size() > 0) write_lane(json, layout, layout.step_lane());
    });
    json.key("processes").array([&] {
      for (const Group& group : groups_of(layout)) {
        json.object([&] {
          json.field("key", group.process.id).field("name", group.process.name);
          json.key("lanes").array([&] {
            for (const Index lane : group.lanes) write_lane(json, layout, lane);
          });
        });
      }
    });
  });
}

}  // namespace runboard::profile::timeline
