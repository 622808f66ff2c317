#include "analysis/breakdown.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "analysis/activity.h"
#include "analysis/backlog.h"

namespace runboard::profile::analysis {
namespace {

// The events of the line on which an accelerator marks its own steps.
std::vector<Breakdown::Step> own_steps(const Trace& trace, Index process) {
  std::vector<Breakdown::Step> steps;
  for (const Track& track : trace.tracks) {
    if (track.process != process || track.name != "Steps") continue;
    for (const Index event : track.events()) steps.push_back({trace.kind_of(event).name, interval_of(trace, event)});
  }
  return steps;
}

// For each of the steps, when a device ran it, if it did.
using Windows = std::vector<std::optional<Interval>>;

Windows windows_by_name(const std::vector<Breakdown::Step>& steps, const std::vector<Breakdown::Step>& own) {
  std::multimap<std::string_view, Interval> unmatched;
  for (const auto& step : own) unmatched.emplace(step.name, step.window);
  Windows windows(steps.size());
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const auto first = unmatched.lower_bound(steps[step].name);
    if (first == unmatched.end() || first->first != steps[step].name) continue;
    windows[step] = first->second;
    unmatched.erase(first);
  }
  return windows;
}

Windows windows_by_backlog(const std::vector<Breakdown::Step>& steps, const Backlog& backlog) {
  Windows windows;
  for (const auto& step : steps) {
    windows.emplace_back(Interval{backlog.cleared(step.window.start), backlog.cleared(step.window.end)});
  }
  return windows;
}

Split split_of(const Activity& activity, Interval window) {
  const Time compute = activity.compute.length_in(window);
  const Time communication = activity.communication.length_in(window);
  const Time loading = activity.loading.length_in(window);
  const Time copying = activity.copying.length_in(window);
  return {.compute = as_micros(compute),
          .communication = as_micros(communication),
          .loading = as_micros(loading),
          .copying = as_micros(copying),
          .idle = as_micros(window.length() - compute - communication - loading - copying)};
}

Breakdown::Device device_over(const Trace& trace, const Activity& activity, const Windows& windows, bool are_steps) {
  Breakdown::Device device{.name = activity.name};
  auto next = activity.collectives.begin();
  for (Index step = 0; step < windows.size(); ++step) {
    const auto& window = windows[step];
    if (!window) continue;
    device.total += split_of(activity, *window);
    device.busy_us += as_micros(activity.busy.length_in(*window));
    for (; next != activity.collectives.end() && trace.events.start[*next] < window->end; ++next) {
      if (trace.events.start[*next] >= window->start) device.collectives.push_back({*next, are_steps ? step : kNone});
    }
  }
  return device;
}

double gaps_between(const Windows& windows) {
  Intervals run;
  for (const auto& window : windows) {
    if (window) run.push_back(*window);
  }
  const Coverage covered(std::move(run));
  return as_micros(covered.extent().length() - covered.length());
}

void split_whole(Breakdown& breakdown, const Trace& trace, const std::vector<Activity>& activities) {
  Intervals extents;
  for (const Activity& activity : activities) {
    extents.insert(extents.end(), {activity.busy.extent(), activity.loading.extent()});
  }
  const Windows whole{Coverage(std::move(extents)).extent()};
  for (const Activity& activity : activities) {
    breakdown.devices.push_back(device_over(trace, activity, whole, false));
    breakdown.total += breakdown.devices.back().total / activities.size();
  }
}

// `windows_of(activity)` is called for one at a time, since the windows of all may be many.
void split_steps(Breakdown& breakdown, const Trace& trace, const std::vector<Activity>& activities,
                 const auto& windows_of) {
  struct Sum {
    Interval window;
    Split split{};
    std::size_t count = 0;
  };
  std::vector<Sum> sums;
  sums.reserve(breakdown.steps.size());
  for (const auto& step : breakdown.steps) sums.push_back({.window = step.window});
  for (const Activity& activity : activities) {
    const Windows windows = windows_of(activity);
    for (std::size_t index = 0; index < sums.size(); ++index) {
      const auto& window = windows[index];
      if (!window) continue;
      Sum& sum = sums[index];
      sum.split += split_of(activity, *window);
      ++sum.count;
      sum.window = {std::min(sum.window.start, window->start), std::max(sum.window.end, window->end)};
    }
    breakdown.devices.push_back(device_over(trace, activity, windows, true));
    breakdown.between_steps_us += gaps_between(windows) / static_cast<double>(activities.size());
  }
  for (std::size_t index = 0; index < sums.size(); ++index) {
    const Sum& sum = sums[index];
    Breakdown::Step& step = breakdown.steps[index];
    step.window = sum.window;
    step.split = sum.count == 0 ? Split{.idle = as_micros(step.window.length())} : sum.split / sum.count;
    breakdown.total += step.split;
  }
}

// PyTorch begins a step at each profiler.step(), the last one too, and a recording may end before a device has come to
// the last steps.
std::size_t count_unfinished(const std::vector<Breakdown::Step>& steps) {
  constexpr double kStubShare = 0.05;  // Of the least that another step does.
  std::vector<double> work;
  work.reserve(steps.size());
  for (const auto& step : steps) work.push_back(step.split.compute + step.split.communication);
  while (!work.empty() && work.back() == 0) work.pop_back();
  if (work.empty()) return 0;
  const bool ends_in_stub =
      work.size() > 2 && work.back() < kStubShare * *std::min_element(work.begin(), work.end() - 1);
  return steps.size() - work.size() + (ends_in_stub ? 1 : 0);
}

void rank_steps(Breakdown& breakdown) {
  std::vector<double> durations;
  for (const auto& step : breakdown.steps) durations.push_back(step.split.duration());
  breakdown.slowest_step = static_cast<std::size_t>(std::ranges::max_element(durations) - durations.begin());
  std::ranges::sort(durations);
  breakdown.median_step_us = (durations[(durations.size() - 1) / 2] + durations[durations.size() / 2]) / 2;
}

}  // namespace

Split& Split::operator+=(const Split& other) {
  compute += other.compute;
  communication += other.communication;
  loading += other.loading;
  copying += other.copying;
  idle += other.idle;
  return *this;
}

Split Split::operator/(std::size_t count) const {
  const auto by = static_cast<double>(count);
  return {compute / by, communication / by, loading / by, copying / by, idle / by};
}

void Split::write(Json& json) const {
  json.field("duration_us", duration()).field("compute_us", compute).field("communication_us", communication);
  json.field("input_us", input()).field("idle_us", idle);
}

Breakdown::Breakdown(const Profile& profile) {
  const Trace& trace = profile.trace();
  const auto& roles = profile.derived<Roles>();
  const Activities activities(trace, roles);
  is_on_accelerator = !activities.devices.empty() && activities.devices.front().process != kNone;
  input_wait_us = as_micros(activities.input_waits.length());

  for (const Activity& device : activities.devices) {
    if (steps.empty()) steps = own_steps(trace, device.process);
  }
  const bool are_own = !steps.empty();
  if (!are_own) {
    for (const auto& step : trace.steps) steps.push_back({step.name, {step.start, step.start + step.duration}});
  }
  if (steps.empty()) {
    split_whole(*this, trace, activities.devices);
    return;
  }

  const auto launches = launches_of(trace, roles);
  const auto windows_of = [&](const Activity& device) {
    if (are_own) return windows_by_name(steps, own_steps(trace, device.process));
    return windows_by_backlog(steps, is_on_accelerator ? Backlog(trace, launches, device.process) : Backlog(trace));
  };
  Breakdown trial = *this;
  split_steps(trial, trace, activities.devices, windows_of);
  unfinished_steps = count_unfinished(trial.steps);
  steps.resize(steps.size() - unfinished_steps);
  split_steps(*this, trace, activities.devices, windows_of);
  rank_steps(*this);
}

}  // namespace runboard::profile::analysis
