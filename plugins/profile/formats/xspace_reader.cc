// The XSpace that TensorFlow 2 and JAX write: planes are processes, and their lines are threads or streams.
#include <algorithm>
#include <deque>

#include "formats/readers.h"
#include "formats/xspace_kinds.h"
#include "runboard/proto/traces.pb.h"

namespace runboard::profile {
namespace {

namespace traces = proto::traces;

constexpr std::size_t kMaxWriterNotes = 20;
// An event's offset and duration, being picoseconds, take it less far than this from its line's time.
constexpr Time kEventReach = kMaxTime / 250;

Time nearest_nanos(std::int64_t picos) { return (picos / 1000) + (picos % 1000 >= 500 ? 1 : 0); }

std::uint64_t flow_key(std::uint64_t type, std::uint64_t id) { return (type * 0x9E3779B97F4A7C15U) ^ id; }

class PlaneReader {
 public:
  PlaneReader(const XPlane& plane, const Programs& programs, TraceBuilder& builder, std::vector<Step>& device_steps)
      : plane_(&plane), builder_(&builder), kinds_(plane, programs, builder), device_steps_(&device_steps) {}

  void read_line(WireFile& file, Stretch stretch) {
    line_ = {};
    Time time = 0;
    // The display name comes after the events.
    file.for_each_field(stretch, [&](const FieldInFile& field) {
      if (field.number == traces::XLine::kNameFieldNumber) line_.name = file.text(field.content);
      if (field.number == traces::XLine::kDisplayNameFieldNumber) line_.display_name = file.text(field.content);
      if (field.number == traces::XLine::kStartNsFieldNumber) time = static_cast<Time>(field.bits);
    });
    line_.time = std::clamp(time, kMinTime + kEventReach, kMaxTime - kEventReach);
    if (line_.time != time)
      builder_->note("Threads or streams whose time is out of range, which are drawn at its edge");
    line_.gives_steps = !kinds_.is_host() && line_.name == "Steps" && device_steps_->empty();
    file.for_each_field(stretch, [&](const FieldInFile& field) {
      if (field.number == traces::XLine::kEventsFieldNumber)
        file.with_bytes(field.content, [this](auto event) { read_event(event); });
    });
  }

 private:
  struct Line {
    std::string name{};
    std::string display_name{};
    Time time = 0;
    bool gives_steps = false;
    Index track = kNone;
  };

  // Made with their first event. Their own ids repeat and are huge, so they are numbered.
  Index track() {
    Trace& trace = builder_->trace();
    if (process_ == kNone) {
      process_ = builder_->process(std::to_string(trace.processes.size() + 1));
      Process& process = trace.processes[process_];
      std::tie(process.name, process.sort_index, process.hardware) =
          std::tuple(plane_->name, process_, kinds_.hardware());
    }
    if (line_.track == kNone) {
      line_.track = builder_->track(process_, std::to_string(trace.tracks.size() + 1));
      trace.tracks[line_.track].name = line_.display_name.empty() ? line_.name : line_.display_name;
      trace.tracks[line_.track].sort_index = line_.track;
    }
    return line_.track;
  }

  void read_event(std::string_view event) {
    constexpr std::int64_t kMaxPicos = kMaxTime;
    std::uint64_t id = 0;
    std::int64_t offset = 0;
    std::int64_t picos = 0;
    own_stats_.clear();
    wire::for_each_field(event, [&](const wire::Field& field) {
      if (field.number == traces::XEvent::kMetadataIdFieldNumber) id = field.bits;
      if (field.number == traces::XEvent::kOffsetPsFieldNumber) offset = field.integer();
      if (field.number == traces::XEvent::kDurationPsFieldNumber)
        picos = std::clamp<std::int64_t>(field.integer(), 0, kMaxPicos);
      if (field.number == traces::XEvent::kStatsFieldNumber) own_stats_.push_back(plane_->decode(field.bytes));
    });
    const auto& base = kinds_.base_of(id);
    stats_ = base.stats;
    Json arguments;
    arguments.object([&] {
      for (const Stat& stat : own_stats_) {
        stats_.add(stat);
        if (stat.name != "long_name" || base.kind.long_name.empty()) stat.write(arguments);
      }
    });
    // Both ends are rounded, so what was nested stays so.
    const Time start = line_.time + nearest_nanos(offset);
    const Time duration = nearest_nanos((offset % 1000) + picos) - nearest_nanos(offset % 1000);
    const Index text = arguments.text() == "{}" ? kNone : builder_->add_text(arguments.text());
    builder_->add_event(track(), start, duration, kinds_.kind_of(base, stats_, line_.name == "XLA Ops", picos > 0),
                        text);

    const auto& name = base.kind.full_name();
    add_flow_points(stats_, {.time = start, .track = line_.track});
    if (line_.gives_steps) add_step(*device_steps_, {name, start, duration, line_.track});
    if (!kinds_.is_host()) return;
    if (const Stat& number = stats_[StatRole::kStepNumber]) {
      add_step(builder_->trace().steps, {name + ' ' + number.as_text(), start, duration, line_.track});
    }
    if (name == "MemoryAllocation" || name == "MemoryDeallocation")
      add_memory(stats_, start, name == "MemoryAllocation");
  }

  void add_step(std::vector<Step>& steps, Step step) {
    builder_->spend(step.bytes());
    steps.push_back(std::move(step));
  }

  void add_flow_points(const KnownStats& stats, Moment moment) {
    if (const Stat& id = stats[StatRole::kProducerId]) {
      builder_->add_flow_point(flow_key(stats[StatRole::kProducerType].bits, id.bits), FlowRole::kStart, moment);
    }
    if (const Stat& id = stats[StatRole::kConsumerId]) {
      builder_->add_flow_point(flow_key(stats[StatRole::kConsumerType].bits, id.bits), FlowRole::kEnd, moment);
    }
    if (const Stat& id = stats[StatRole::kCorrelationId]) {
      constexpr std::uint64_t kLaunch = ~std::uint64_t{0};
      builder_->add_flow_point(flow_key(kLaunch, id.bits), kinds_.is_host() ? FlowRole::kStart : FlowRole::kEnd,
                               moment);
    }
  }

  void add_memory(const KnownStats& stats, Time time, bool is_allocation) {
    const auto bytes = [&](StatRole role) { return std::clamp<std::int64_t>(stats[role].as_integer(), 0, kMaxTime); };
    std::string device;
    for (const auto role : {StatRole::kAllocatorName, StatRole::kIndexOnHost, StatRole::kDeviceOrdinal}) {
      if (device.empty()) device = stats[role].as_text();
    }
    builder_->add_memory_sample(device, {.time = time,
                                         .in_use = bytes(StatRole::kBytesAllocated) + bytes(StatRole::kBytesReserved),
                                         .reserved = -1,
                                         .change = bytes(StatRole::kAllocationBytes) * (is_allocation ? 1 : -1),
                                         .track = line_.track});
  }

  const XPlane* plane_;
  TraceBuilder* builder_;
  XSpaceKinds kinds_;
  std::vector<Step>* device_steps_;
  Index process_ = kNone;
  Line line_;
  std::vector<Stat> own_stats_;  // Both are of the current event, and are members so that their memory is used again.
  KnownStats stats_;
};

// Each is named "module(program id)". The key of its entry is not always that id.
void take_hlo_modules(const XPlane& plane, Trace& trace, Programs& programs) {
  std::map<std::string_view, std::string_view> by_name;
  for (const auto& [key, metadata] : plane.events) {
    for (const auto& encoded : metadata.stats) {
      if (const Stat stat = plane.decode(encoded); stat.role == StatRole::kHloProto) by_name[metadata.name] = stat.text;
    }
  }
  for (const auto& [name, proto] : by_name) {
    const auto last_part = name.substr(name.rfind('(') + 1);
    const auto digits = last_part.substr(0, last_part.find(')'));
    const auto id = parse_number<std::uint64_t>(digits).value_or(parse_number<std::int64_t>(digits).value_or(0));
    programs[id] = static_cast<Index>(trace.hlo_modules.size());
    trace.hlo_modules.push_back({.name = std::string(name), .proto = std::string(proto)});
  }
}

std::deque<XPlane> read_planes(WireFile& file, TraceBuilder& builder) {
  Trace& trace = builder.trace();
  std::deque<XPlane> planes;
  file.for_each_field(file.whole(), [&](const FieldInFile& field) {
    if (field.number == traces::XSpace::kPlanesFieldNumber && field.content.size != 0)
      planes.emplace_back(file, field.content, builder);
    if ((field.number == traces::XSpace::kErrorsFieldNumber || field.number == traces::XSpace::kWarningsFieldNumber) &&
        trace.notes.size() < kMaxWriterNotes) {
      trace.notes.push_back("The profiler reported: " + file.text(field.content).substr(0, 1000));
    }
  });
  return planes;
}

}  // namespace

void read_xspace(const File& file, TraceBuilder& builder) {
  Trace& trace = builder.trace();
  trace.header = R"({"displayTimeUnit":"ns"})";
  std::vector<Step> device_steps;
  WireFile wire(file, builder, 2);
  wire.read_with([&] {
    const auto planes = read_planes(wire, builder);
    Programs programs;
    for (const XPlane& plane : planes) {
      if (plane.name == "/host:metadata") take_hlo_modules(plane, trace, programs);
      for (const auto& encoded : plane.stats) {
        const Stat stat = plane.decode(encoded);
        if (stat.role == StatRole::kProfileStartTime)
          trace.clock_offset = std::clamp<Time>(stat.as_integer(), 0, kMaxTime);
      }
    }
    for (const XPlane& plane : planes) {
      PlaneReader reader(plane, programs, builder, device_steps);
      for (const Stretch& line : plane.lines) reader.read_line(wire, line);
    }
  });
  if (trace.steps.empty()) trace.steps = std::move(device_steps);
}

}  // namespace runboard::profile
