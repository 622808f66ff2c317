#include "formats/chrome_events.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "formats/chrome_categories.h"
#include "formats/micros.h"
#include "trace/arguments.h"

namespace runboard::profile {
namespace {

constexpr std::string_view kStepPrefix = "ProfilerStep#";

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

// By PyTorch's numbers for the types of devices.
std::string allocator_named_in(const Arguments& arguments) {
  constexpr std::int64_t kCpu = 0, kXpu = 12, kMtia = 19;
  const auto type = arguments.integer("Device Type").value_or(kCpu);
  if (type == kCpu) return "CPU";
  if (type == kMtia) return "MTIA" + arguments.text("Device Id");
  return (type == kXpu ? "XPU" : "GPU") + arguments.text("Device Id");
}

std::uint64_t hash_of(std::initializer_list<std::string_view> parts) {
  std::uint64_t hash = 0;
  for (const auto part : parts) hash = (hash * 31) + std::hash<std::string_view>()(part);
  return hash;
}

}  // namespace

void ChromeEvents::add(const ChromeFields& event, std::string_view json) {
  if (json.find('"') == std::string_view::npos) return;  // Some writers end the list with {}.
  const Index text = builder_->add_text(json);
  if (event.phase == "M") return add_metadata(event, json);
  const auto time = parse_micros(event.time);
  if (!time && parse_number<double>(event.time))
    return builder_->note("Events that are not drawn, as their time in microseconds is out of range");
  if (!time || event.phase.size() != 1)
    return builder_->note("Events that are not drawn, for lack of a phase or a time");
  add_timed(event, *time, text, json);
}

void ChromeEvents::add_timed(const ChromeFields& event, Time time, Index text, std::string_view json) {
  const auto track = [&] { return track_of(event.pid, event.tid); };
  const auto add_flow_point = [&](FlowRole role) {
    builder_->add_flow_point(hash_of({event.category, event.id}), role, {.time = time, .track = track()});
  };
  switch (event.phase.front()) {
    case 'X':
      return add_complete(event, time, text);
    case 'i':
    case 'I':
    case 'R':
      if (event.name == "[memory]") add_memory({.time = time, .track = track()}, json);
      return builder_->add_event(track(), time, 0, kind_of(event).kind, text);
    case 'B':
      return add_half({track(), time, track(), kind_of(event).kind, text});
    case 'E':
      return add_half({track(), time, track(), kNone, text});
    case 'b':
    case 'n':
    case 'e':
    case 'S':
    case 'F':
      return add_asynchronous(event, time, text);
    case 's':
      return add_flow_point(FlowRole::kStart);
    case 't':
      return add_flow_point(FlowRole::kStep);
    case 'f':
      return add_flow_point(FlowRole::kEnd);
    case 'C':
      return add_counters(event, time, json);
    default:
      return builder_->note("Events that are not drawn, such as snapshots of objects");
  }
}

void ChromeEvents::add_complete(const ChromeFields& event, Time time, Index text) {
  auto duration = event.duration.empty() ? 0 : parse_micros(event.duration).value_or(-1);
  if (duration < 0 || duration > kMaxTime - time) {
    builder_->note("Events with an impossible duration, which are drawn with none");
    duration = 0;
  }
  const Index track = track_of(event.pid, event.tid);
  const KnownKind& known = kind_of(event);
  builder_->add_event(track, time, duration, known.kind, text);
  if (known.is_on_gpu) gpu_tracks_.insert(track);
  if (known.is_on_host) host_tracks_.insert(track);
  if (!event.correlation.empty() && (known.is_on_gpu || known.is_driver_call)) {
    builder_->add_implied_flow_point(hash_of({event.correlation}), known.is_on_gpu ? FlowRole::kEnd : FlowRole::kStart,
                                     {.time = time, .track = track});
  }
  if (known.is_step) {
    Step step{.name = event.name, .start = time, .duration = duration, .track = track};
    builder_->spend(step.bytes());
    builder_->trace().steps.push_back(std::move(step));
  }
}

// They belong to no thread, so each category gets a track.
void ChromeEvents::add_asynchronous(const ChromeFields& event, Time time, Index text) {
  const Index track = track_of(event.pid, event.category + " (asynchronous)");
  if (event.phase == "n") return builder_->add_event(track, time, 0, kind_of(event).kind, text);
  const Index kind = event.phase == "b" || event.phase == "S" ? kind_of(event).kind : kNone;
  // The older kind does not nest, and is paired by its name too.
  const std::string_view name = event.phase == "S" || event.phase == "F" ? std::string_view(event.name) : "";
  add_half({hash_of({event.pid, event.category, event.id, name}), time, track, kind, text});
}

void ChromeEvents::add_half(const Half& half) {
  builder_->spend(2 * sizeof half);  // It is sorted, and becomes half of an event.
  halves_.push_back(half);
}

void ChromeEvents::add_memory(Moment moment, std::string_view json) {
  const Arguments arguments{std::string(json)};
  const auto in_use = arguments.integer("Total Allocated");
  if (!in_use) return;
  builder_->add_memory_sample(allocator_named_in(arguments),
                              {.time = moment.time,
                               .in_use = *in_use,
                               .reserved = arguments.integer("Total Reserved").value_or(-1),
                               .change = arguments.integer("Bytes").value_or(0),
                               .track = moment.track});
}

void ChromeEvents::add_counters(const ChromeFields& event, Time time, std::string_view json) {
  const auto counter = event.id.empty() ? event.name : event.name + ' ' + event.id;
  for (const auto& [series, value] : Arguments(std::string(json)).numbers()) {
    auto name = counter;
    if (series != "value" && series != event.name && !series.empty()) (name += ' ') += series;
    builder_->add_counter_value(builder_->process(event.pid), name, time, value);
  }
}

void ChromeEvents::add_metadata(const ChromeFields& event, std::string_view json) {
  const Arguments arguments{std::string(json)};
  const auto describe = [&](auto& lane) {
    if (event.name.ends_with("_name")) lane.name = trim(arguments.text("name"));
    if (event.name.ends_with("_sort_index")) lane.sort_index = arguments.integer("sort_index").value_or(0);
  };
  if (event.name == "process_labels") {
    const auto text = arguments.text("labels");
    Labels& labels = labels_[builder_->process(event.pid)];
    const bool is_device = is_among(text.substr(0, text.find(' ')), {"GPU", "XPU", "MTIA", "HPU", "NPU"});
    if (is_device) {
      labels.gpu = text;
    } else {
      labels.other = text;
    }
  } else if (event.name.starts_with("process_")) {
    const Index process = builder_->process(event.pid);
    describe(builder_->trace().processes[process]);
  } else if (event.name.starts_with("thread_")) {
    const Index track = track_of(event.pid, event.tid);
    describe(builder_->trace().tracks[track]);
  }
}

Index ChromeEvents::track_of(const std::string& pid, const std::string& tid) {
  key_.assign(pid).append(1, '\0').append(tid);
  if (const auto known = tracks_.find(key_); known != tracks_.end()) return known->second;
  return tracks_[key_] = builder_->track(builder_->process(pid), tid);
}

const ChromeEvents::KnownKind& ChromeEvents::kind_of(const ChromeFields& event) {
  key_.assign(event.phase).append(event.category).append(1, '\0').append(event.name).append(event.direction);
  if (const auto known = kinds_.find(key_); known != kinds_.end()) return known->second;

  Kind kind = kind_for(event);
  const bool is_driver_call = is_driver_category(kind.category);
  bool is_step = false;
  if (event.phase == "X" && (is_driver_call || is_among(kind.category, {"cpu_op", "user_annotation"}))) {
    const auto number_end = std::min(kind.name.find_first_not_of("0123456789", kStepPrefix.size()), kind.name.size());
    is_step = kind.name.starts_with(kStepPrefix) && number_end > kStepPrefix.size();
    kind.op = builder_->op(
        {.name = is_step ? "ProfilerStep*" + kind.name.substr(number_end) : kind.name, .category = kind.category});
  }
  const bool is_on_gpu = kind.is_device_work();
  // An MTIA's runtime has events on the device too.
  const bool is_on_host = (kind.op != kNone && kind.category != "mtia_runtime") || kind.category == "python_function";
  return kinds_[key_] = {.kind = builder_->add_kind(std::move(kind)),
                         .is_step = is_step,
                         .is_on_gpu = is_on_gpu,
                         .is_on_host = is_on_host,
                         .is_driver_call = is_driver_call};
}

void ChromeEvents::finish() {
  pair_halves();
  Trace& trace = builder_->trace();
  for (const Index track : gpu_tracks_) trace.processes[trace.tracks[track].process].hardware = Hardware::kGpu;
  move_threads_off_gpus();
  apply_labels();
}

// In a container the program's own pid may be as small as a GPU's number.
void ChromeEvents::move_threads_off_gpus() {
  Trace& trace = builder_->trace();
  for (const Index track : host_tracks_) {
    const Index gpu = trace.tracks[track].process;
    if (trace.processes[gpu].hardware != Hardware::kGpu || gpu_tracks_.contains(track)) continue;
    const Index host = builder_->process(trace.processes[gpu].id + " (CPU)");
    const bool is_new = labels_.try_emplace(host, Labels{.gpu = "", .other = "CPU"}).second;
    if (is_new) {
      trace.processes[host].name = trace.processes[gpu].name;
    }
    trace.tracks[track].process = host;
  }
}

// PyTorch names every process after the program.
void ChromeEvents::apply_labels() {
  for (const auto& [index, labels] : labels_) {
    Process& process = builder_->trace().processes[index];
    if (!labels.gpu.empty() && (labels.other.empty() || process.hardware == Hardware::kGpu)) {
      process.name = labels.gpu;
      process.device_label = labels.gpu;
    } else if (!labels.other.empty()) {
      process.name = process.name.empty() ? labels.other : process.name + " (" + labels.other + ')';
    }
  }
}

void ChromeEvents::pair_halves() {
  std::ranges::stable_sort(halves_, {}, [](const Half& half) { return std::pair(half.scope, half.time); });
  Time last = builder_->end();
  for (const Half& half : halves_) last = std::max(last, half.time);
  std::vector<Half> open;
  const auto close = [&](Time end) {
    builder_->add_event(open.back().track, open.back().time, end - open.back().time, open.back().kind,
                        open.back().text);
    open.pop_back();
  };
  const auto close_all = [&] {
    for (; !open.empty(); close(last)) builder_->note("Events that never end, which are drawn to the end of the trace");
  };
  for (const Half& half : std::exchange(halves_, {})) {
    if (!open.empty() && open.back().scope != half.scope) close_all();
    if (half.kind != kNone) {
      open.push_back(half);
    } else if (open.empty()) {
      builder_->note("Ends of events that never began");
    } else {
      close(half.time);
    }
  }
  close_all();
}

}  // namespace runboard::profile
