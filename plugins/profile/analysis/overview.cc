#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "analysis/advice.h"
#include "analysis/analysis.h"
#include "analysis/breakdown.h"
#include "analysis/op_table.h"
#include "analysis/roles.h"

namespace runboard::profile::analysis {
namespace {

constexpr std::size_t kMaxBars = 200;
constexpr std::size_t kTopRows = 10;

void write_step(Json& json, const Trace& trace, const Breakdown::Step& step) {
  json.field("name", step.name);
  json.field("window", std::pair(as_micros(step.window.start - trace.begin), as_micros(step.window.end - trace.begin)));
  step.split.write(json);
}

// Where a bar stands for several steps it is the slowest, which a mean would hide.
void write_bars(Json& json, const Trace& trace, std::span<const Breakdown::Step> steps) {
  const std::size_t per_bar = std::max<std::size_t>((steps.size() + kMaxBars - 1) / kMaxBars, 1);
  json.field("steps_per_bar", per_bar).key("bars").array([&] {
    for (std::size_t first = 0; first < steps.size(); first += per_bar) {
      const auto group = steps.subspan(first, std::min(per_bar, steps.size() - first));
      const auto slowest = std::ranges::max_element(group, {}, [](const auto& step) { return step.split.duration(); });
      json.object([&] { write_step(json, trace, *slowest); });
    }
  });
}

// For a trace in which no event is known to be work, the tracks that have any event for longest.
struct BusiestTracks {
  explicit BusiestTracks(const Trace& trace) {
    for (const Track& track : trace.tracks) {
      Time busy = 0;
      Time reached = trace.begin;
      for (const Index event : track.events()) {
        busy += std::max<Time>(trace.events.end(event) - std::max(reached, trace.events.start[event]), 0);
        reached = std::max(reached, trace.events.end(event));
      }
      if (busy > 0) tracks.emplace_back(&track, busy);
    }
    std::ranges::stable_sort(tracks, std::greater(), [](const auto& entry) { return entry.second; });
    tracks.resize(std::min(tracks.size(), kTopRows));
  }

  std::vector<std::pair<const Track*, Time>> tracks;
};

void write_utilization(Json& json, const Profile& profile, const Breakdown& breakdown) {
  if (!breakdown.devices.empty()) {
    write_objects(json, "utilization", breakdown.devices, [&](const Breakdown::Device& device) {
      json.field("name", device.name).field("busy_us", device.busy_us);
      device.total.write(json);
    });
    return;
  }
  const Trace& trace = profile.trace();
  write_objects(json, "utilization", profile.derived<BusiestTracks>().tracks, [&](const auto& entry) {
    const auto& [track, busy] = entry;
    json.field("name", trace.processes[track->process].name + " · " + track->name);
    json.field("busy_us", as_micros(busy)).field("duration_us", as_micros(trace.end - trace.begin));
  });
}

// The accelerator's ops if it has any; else the host's, by the accelerator's time that they asked for, or by their own.
void write_top_ops(Json& json, const OpTable& table) {
  const bool on_device = std::ranges::any_of(table.rows, [](const OpRow& row) { return row.op.is_on_device; });
  const bool by_launches =
      !on_device && std::ranges::any_of(table.rows, [](const OpRow& row) { return row.launched_us > 0; });
  const auto time_of = [&](const OpRow* row) { return by_launches ? row->launched_us : row->self_us; };
  std::vector<const OpRow*> top;
  double all_us = 0;
  for (const OpRow& row : table.rows) {
    if (row.op.is_on_device != on_device || is_step_marker(row.op) || time_of(&row) <= 0) continue;
    top.push_back(&row);
    all_us += time_of(&row);
  }
  std::ranges::stable_sort(top, std::greater(), time_of);
  json.field("are_ops", table.are_ops).field("top_by", by_launches ? "launched_us" : "self_us");
  write_objects(json, "top_ops", top | std::views::take(kTopRows), [&](const OpRow* row) {
    row->write(json);
    json.field("share", time_of(row) / all_us);
  });
}

const char* basis_of(const Breakdown& breakdown) {
  if (breakdown.devices.empty()) return "none";
  return breakdown.is_on_accelerator ? "accelerator" : "host";
}

}  // namespace

void write_overview(Json& json, const Profile& profile) {
  const Trace& trace = profile.trace();
  const auto& breakdown = profile.derived<Breakdown>();
  json.field("basis", basis_of(breakdown)).field("step_count", breakdown.steps.size());
  json.field("unfinished_steps", breakdown.unfinished_steps);
  json.field("trace_us", as_micros(trace.end - trace.begin)).field("event_count", trace.events.size());
  json.field("median_step_us", breakdown.median_step_us).field("between_steps_us", breakdown.between_steps_us);
  json.key("mean").object([&] { breakdown.mean().write(json); });
  if (!breakdown.steps.empty()) {
    json.key("slowest_step").object([&] { write_step(json, trace, breakdown.steps[breakdown.slowest_step]); });
  }
  write_bars(json, trace, breakdown.steps);
  write_utilization(json, profile, breakdown);
  write_top_ops(json, profile.derived<OpTable>());
  write_objects(json, "advice", advise(profile), [&](const Advice& advice) {
    json.field("topic", advice.topic).field("finding", advice.finding).field("remedy", advice.remedy);
  });
}

void write_steps(Json& json, const Profile& profile) {
  write_objects(json, "rows", profile.derived<Breakdown>().steps,
                [&](const auto& step) { write_step(json, profile.trace(), step); });
}

}  // namespace runboard::profile::analysis
