#include "trace/builder.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace runboard::profile {
namespace {

constexpr std::size_t kEntryBytes = 1000;  // For a process, a track, an op or a counter, with its place in a map.
// Every step is split anew for each accelerator, and each allocator gets a chart.
constexpr std::size_t kMaxAccelerators = 64;
constexpr std::size_t kMaxAllocators = 256;

template <typename Key>
Index find_or_add(std::map<Key, Index>& known, const Key& key, const auto& add) {
  const auto [place, is_new] = known.try_emplace(key, static_cast<Index>(known.size()));
  if (is_new) add();
  return place->second;
}

// For files that name their processes after TensorFlow's devices.
Hardware hardware_named(std::string_view name) {
  if (name.find("/device:GPU") != std::string_view::npos) return Hardware::kGpu;
  return name.find("/device:TPU") != std::string_view::npos ? Hardware::kTpu : Hardware::kHost;
}

void name_after_id(std::string& name, const std::string& id, const std::string& noun) {
  if (name.empty())
    name = id.find_first_not_of("-0123456789") == std::string::npos ? noun + (id.empty() ? "" : " ") + id : id;
}

}  // namespace

TraceBuilder::TraceBuilder(Format format, std::string file_name, Progress progress)
    : file_name_(std::move(file_name)), progress_(std::move(progress)) {
  trace_.format = format;
  trace_.header = "{}";
}

Index TraceBuilder::process(const std::string& id) {
  return find_or_add(processes_, id, [&] {
    trace_.processes.push_back({.id = id});
    bytes_ += kEntryBytes + id.size();
  });
}

Index TraceBuilder::track(Index process, const std::string& id) {
  return find_or_add(tracks_, {process, id}, [&] {
    trace_.tracks.push_back({.process = process, .id = id});
    events_.emplace_back();
    bytes_ += kEntryBytes + id.size();
  });
}

Index TraceBuilder::op(const Op& op) {
  return find_or_add(ops_, op, [&] {
    trace_.ops.push_back(op);
    spend(2 * (sizeof op + op.name.size() + op.category.size()));
  });
}

Index TraceBuilder::add_kind(Kind kind) {
  spend(2 * kind.bytes());  // Its reader has a key for it too.
  trace_.kinds.push_back(std::move(kind));
  return static_cast<Index>(trace_.kinds.size() - 1);
}

Index TraceBuilder::add_text(std::string_view json) {
  pace(json.size());
  return trace_.texts.add(json);
}

void TraceBuilder::add_event(Index track, Time start, Time duration, Index kind, Index text) {
  ++event_count_;
  if (event_count_ == kNone) throw Unreadable("it has more than 4 billion events");
  events_[track].push_back({.start = start, .duration = duration, .kind = kind, .text = text});
  bytes_ += 2 * sizeof(Event);
  end_ = std::max(end_, start + duration);
}

void TraceBuilder::add_flow_point(std::uint64_t key, FlowRole role, Moment moment) {
  flow_points_.push_back({.key = key, .time = moment.time, .track = moment.track, .role = role});
  bytes_ += sizeof(FlowPoint);
}

void TraceBuilder::add_implied_flow_point(std::uint64_t key, FlowRole role, Moment moment) {
  implied_flow_points_.push_back({.key = key, .time = moment.time, .track = moment.track, .role = role});
  bytes_ += sizeof(FlowPoint);
}

void TraceBuilder::add_counter_value(Index process, const std::string& name, Time time, double value) {
  auto& values = counters_[{process, name}];
  values.emplace_back(time, value);
  end_ = std::max(end_, time);
  spend(sizeof values.back() + (values.size() == 1 ? kEntryBytes + name.size() : 0));
}

void TraceBuilder::add_memory_sample(const std::string& device, const MemoryUse::Sample& sample) {
  if (memory_.size() >= kMaxAllocators && !memory_.contains(device)) {
    return note("Changes of memory that are left out, in allocators beyond the first " +
                std::to_string(kMaxAllocators));
  }
  auto& samples = memory_[device];
  samples.push_back(sample);
  bytes_ += sizeof sample + (samples.size() == 1 ? kEntryBytes + device.size() : 0);
}

void TraceBuilder::add_damage(std::uint64_t offset, std::string_view reason) {
  ++damage_count_;
  if (damage_count_ != 1) return;
  const char* counting = file_name_.ends_with(".gz") ? " of its content" : "";
  trace_.damage =
      file_name_ + " cannot be read at offset " + std::to_string(offset) + counting + ": " + std::string(reason);
}

void TraceBuilder::give_up(std::uint64_t offset, std::string_view reason) {
  if (damage_count_ == 0) return add_damage(offset, reason);
  last_damage_ = "; nothing is read after offset " + std::to_string(offset) + ": " + std::string(reason);
}

void TraceBuilder::report_now() {
  unreported_bytes_ = 0;
  progress_(fraction_, bytes_ + trace_.texts.bytes());
}

void TraceBuilder::fill_columns() {
  Events& columns = trace_.events;
  columns.start.reserve(event_count_);
  columns.duration.reserve(event_count_);
  columns.kind.reserve(event_count_);
  columns.text.reserve(event_count_);
  for (std::size_t track = 0; track < events_.size(); ++track) {
    std::vector<Event> events(events_[track].begin(), events_[track].end());
    events_[track] = {};
    std::ranges::stable_sort(events, {}, [](const Event& event) { return std::pair(event.start, -event.duration); });
    trim_overruns(events);
    trace_.tracks[track].first_event = columns.size();
    for (const Event& event : events) {
      columns.start.push_back(event.start);
      columns.duration.push_back(event.duration);
      columns.kind.push_back(event.kind);
      columns.text.push_back(event.text);
    }
    trace_.tracks[track].end_event = columns.size();
  }
}

void TraceBuilder::measure_extent() {
  Time begin = kMaxTime;
  Time end = -kMaxTime;
  for (Index event = 0; event < trace_.events.size(); ++event) {
    begin = std::min(begin, trace_.events.start[event]);
    end = std::max(end, trace_.events.end(event));
  }
  for (const Counter& counter : trace_.counters) {
    begin = std::min(begin, counter.times.front());
    end = std::max(end, counter.times.back());
  }
  if (begin <= end) std::tie(trace_.begin, trace_.end) = std::pair(begin, end);
}

void TraceBuilder::mark_surplus_accelerators() {
  std::set<Index> used;
  for (const Track& track : trace_.tracks) {
    if (trace_.hardware_of(track) != Hardware::kHost && !track.events().empty()) used.insert(track.process);
  }
  for (const Index process : used | std::views::drop(kMaxAccelerators)) {
    trace_.processes[process].is_surplus = true;
    note("Accelerators beyond the first " + std::to_string(kMaxAccelerators) +
         ", which are left out of step times and utilisation");
  }
}

Trace TraceBuilder::finish() && {
  drop_untimed_work();
  fill_columns();
  for (auto& [key, values] : counters_) {
    std::ranges::stable_sort(values, {}, &std::pair<Time, double>::first);
    Counter& counter = trace_.counters.emplace_back(Counter{.process = key.first, .name = key.second});
    for (const auto& [time, value] : std::exchange(values, {})) {
      counter.times.push_back(time);
      counter.values.push_back(value);
    }
  }
  for (auto& [device, samples] : memory_) {
    std::ranges::stable_sort(samples, {}, &MemoryUse::Sample::time);
    trace_.memory.push_back({.device = device, .samples = std::move(samples)});
  }
  std::ranges::stable_sort(trace_.steps, {}, &Step::start);
  for (Process& process : trace_.processes) {
    name_after_id(process.name, process.id, "Process");
    if (process.hardware == Hardware::kHost) process.hardware = hardware_named(process.name);
  }
  for (Track& track : trace_.tracks) name_after_id(track.name, track.id, "Thread");
  mark_surplus_accelerators();
  measure_extent();
  join_flows();
  for (const auto& [what, count] : oddities_) trace_.notes.push_back(what + ": " + std::to_string(count) + '.');
  if (trace_.damage && damage_count_ > 1)
    *trace_.damage += " (and in " + std::to_string(damage_count_ - 1) + " more places)";
  if (trace_.damage) *trace_.damage += last_damage_;
  return std::move(trace_);
}

}  // namespace runboard::profile
