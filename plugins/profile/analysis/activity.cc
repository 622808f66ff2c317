#include "analysis/activity.h"

#include <algorithm>
#include <map>
#include <utility>

namespace runboard::profile::analysis {
namespace {

// What the tracks of one device did, before it is decided which prevails where they overlap.
struct Work {
  Intervals compute;
  Intervals communication;
  Intervals copying;
  Intervals waiting;
  std::vector<Index> collectives;
};

void append(Intervals& to, const Coverage& from) {
  to.insert(to.end(), from.intervals().begin(), from.intervals().end());
}

void add_track(Work& work, const Trace& trace, const Roles& roles, Index track) {
  Intervals compute;
  Intervals others;
  for (const Index event : trace.tracks[track].events()) {
    const Role role = roles.of(track, event);
    const Interval interval = interval_of(trace, event);
    if (role == Role::kOther) continue;
    if (role == Role::kCompute) {
      compute.push_back(interval);
    } else {
      others.push_back(interval);
    }
    if (role == Role::kCollective) work.collectives.push_back(event);
    if (role == Role::kCollective || role == Role::kTransfer) work.communication.push_back(interval);
    if (role == Role::kCopyIn) work.copying.push_back(interval);
    if (role == Role::kInputWait) work.waiting.push_back(interval);
  }
  // A track does one thing at a time: neither a loop around an all-reduce nor an op inside a loader is compute.
  append(work.compute, Coverage(std::move(compute)).without(Coverage(std::move(others))));
}

// The host's waiting costs an accelerator only the time in which it has nothing else to do.
Activity on_accelerator(Work work, const Coverage& input_waits) {
  Activity activity{
      .name = {}, .compute = Coverage(std::move(work.compute)), .collectives = std::move(work.collectives)};
  activity.communication = Coverage(std::move(work.communication)).without(activity.compute);
  activity.busy = activity.compute.with(activity.communication);
  activity.copying = Coverage(std::move(work.copying)).without(activity.busy);
  activity.busy = activity.busy.with(activity.copying);
  activity.loading = Coverage(std::move(work.waiting)).with(input_waits).without(activity.busy);
  return activity;
}

// The ops that a host runs while the trainer waits for a batch are those that make the batch.
Activity on_host(Work work, const Coverage& input_waits) {
  Activity activity{.name = "Host", .loading = input_waits, .collectives = std::move(work.collectives)};
  activity.compute = Coverage(std::move(work.compute)).without(input_waits);
  activity.communication = Coverage(std::move(work.communication)).without(input_waits).without(activity.compute);
  activity.busy = activity.compute.with(activity.communication);
  return activity;
}

std::string accelerator_name(const Process& process, Format format) {
  if (!process.device_label.empty()) return process.device_label;
  // PyTorch names each GPU's process after the program.
  if (format == Format::kChrome && !process.name.starts_with("/device:")) return "GPU " + process.id;
  return process.name;
}

}  // namespace

Activities::Activities(const Trace& trace, const Roles& roles) {
  Work host;
  std::map<Index, Work> accelerators;
  for (Index track = 0; track < trace.tracks.size(); ++track) {
    const Track& line = trace.tracks[track];
    if (trace.processes[line.process].is_surplus) continue;
    add_track(trace.hardware_of(line) == Hardware::kHost ? host : accelerators[line.process], trace, roles, track);
  }
  input_waits = Coverage(std::move(host.waiting));
  for (auto& [process, work] : accelerators) {
    if (work.compute.empty() && work.communication.empty()) continue;
    devices.push_back(on_accelerator(std::move(work), input_waits));
    devices.back().name = accelerator_name(trace.processes[process], trace.format);
    devices.back().process = process;
  }
  if (devices.empty() && !host.compute.empty()) devices.push_back(on_host(std::move(host), input_waits));
  for (Activity& device : devices) {
    std::ranges::stable_sort(device.collectives, {}, [&](Index event) { return trace.events.start[event]; });
  }
}

}  // namespace runboard::profile::analysis
