#include "analysis/roles.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "formats/chrome_categories.h"

namespace runboard::profile::analysis {
namespace {

constexpr std::string_view kDataLoader = "enumerate(DataLoader)#";

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

std::string_view op_category(const Trace& trace, const Kind& kind) {
  return kind.op == kNone ? std::string_view() : trace.ops[kind.op].category;
}

// By XLA's instruction or its category, or by TensorFlow's op type.
bool is_collective_op(const Kind& kind, std::string_view category) {
  const auto is_hlo = [](std::string_view name) {
    return starts_with_any(name, {"all-reduce", "all-gather", "all-to-all", "ragged-all-to-all", "reduce-scatter",
                                  "collective-permute", "collective-broadcast"});
  };
  return is_hlo(kind.hlo_instruction) || is_hlo(category) ||
         starts_with_any(category, {"CollectiveReduce", "CollectiveGather", "CollectiveBcast", "CollectiveAllToAll",
                                    "Nccl", "Horovod"});
}

Role role_on_host(const Trace& trace, const Kind& kind) {
  const std::string_view category = op_category(trace, kind);
  // An op goes by its type, as the ops that pass a batch on are named after the one that fetched it.
  const std::string_view type = kind.op == kNone ? kind.name : category;
  if (kind.name.starts_with(kDataLoader) || type.starts_with("IteratorGetNext")) return Role::kInputWait;
  if (kind.full_name().starts_with("Iterator::") || type.starts_with("MultiDeviceIteratorGetNext")) {
    return Role::kInputStage;
  }
  if (kind.op == kNone) return Role::kOther;
  if (starts_with_any(kind.name, {"gloo:", "mpi:"}) || is_collective_op(kind, category)) return Role::kCollective;
  // These return once the collective is queued, so their length says nothing of the other ranks.
  if (starts_with_any(kind.name, {"c10d::", "_c10d_functional::", "nccl:", "xccl:", "hccl:"})) return Role::kTransfer;
  const Op& op = trace.ops[kind.op];
  return category == "user_annotation" || is_step_marker(op) || is_driver_call(op) ? Role::kOther : Role::kCompute;
}

Role role_on_device(const Trace& trace, const Kind& kind) {
  const std::string_view category = op_category(trace, kind);
  if (starts_with_any(kind.name, {"nccl", "void nccl", "rccl", "void rccl", "msccl", "oneccl"}) ||
      is_collective_op(kind, category)) {
    return Role::kCollective;
  }
  if (starts_with_any(kind.name, {"Memcpy PtoP", "MemcpyP2P"}) || starts_with_any(category, {"send", "recv"})) {
    return Role::kTransfer;
  }
  if (starts_with_any(kind.full_name(), {"Memcpy HtoD", "MemcpyH2D", "MEMCPYHtoD", "Memcpy H2D", "Memcpy M2D",
                                         "dma_request HOST_TO_DEVICE"})) {
    return Role::kCopyIn;
  }
  if (category == "infeed" || kind.hlo_instruction.starts_with("infeed")) return Role::kInputWait;
  return Role::kCompute;
}

}  // namespace

bool is_step_marker(const Op& op) { return op.name.starts_with("ProfilerStep"); }
bool is_driver_call(const Op& op) { return is_driver_category(op.category); }

Roles::Roles(const Trace& trace) : trace_(&trace) {
  kinds_.reserve(trace.kinds.size());
  for (const Kind& kind : trace.kinds) {
    kinds_.push_back({.on_host = role_on_host(trace, kind),
                      .on_device = role_on_device(trace, kind),
                      .is_device_work = kind.is_device_work(),
                      .is_data_loader = kind.name.starts_with(kDataLoader)});
  }
  for (const Track& track : trace.tracks) {
    if (trace.hardware_of(track) != Hardware::kHost) {
      places_.push_back(track.name.starts_with("Stream #") || track.name == "XLA Ops" ? Place::kStream
                                                                                      : Place::kDeviceLine);
    } else if (track.name.starts_with("tf_data_") && !track.name.starts_with("tf_data_iterator_get_next")) {
      places_.push_back(Place::kPipeline);
    } else {
      places_.push_back(trace.steps.empty() ? Place::kTrainer : Place::kHelper);
    }
  }
  for (const Step& step : trace.steps) {
    if (places_[step.track] == Place::kHelper) places_[step.track] = Place::kTrainer;
  }
}

Role Roles::of(Index track, Index event) const {
  const OfKind& kind = kinds_[trace_->events.kind[event]];
  switch (places_[track]) {
    case Place::kTrainer:
      return kind.on_host;
    case Place::kHelper:
      // TensorFlow waits on a thread of its executor, but a DataLoader away from the steps' thread is prefetching.
      return kind.is_data_loader ? Role::kInputStage : kind.on_host;
    case Place::kPipeline:
      return kind.on_host == Role::kInputWait || kind.on_host == Role::kInputStage ? Role::kInputStage : Role::kOther;
    case Place::kStream:
      return kind.on_device;
    case Place::kDeviceLine:
      return kind.is_device_work ? kind.on_device : Role::kOther;
  }
  return Role::kOther;
}

std::vector<Launch> launches_of(const Trace& trace, const Roles& roles) {
  std::vector<Launch> launches;
  for (const Flow& flow : trace.flows) {
    const Track& track = trace.tracks[flow.to.track];
    if (trace.hardware_of(track) == Hardware::kHost) continue;
    if (trace.hardware_of(trace.tracks[flow.from.track]) != Hardware::kHost) continue;
    const auto starts = trace.events.start.begin();
    const auto after = static_cast<Index>(
        std::upper_bound(starts + track.first_event, starts + track.end_event, flow.to.time) - starts);
    if (after > track.first_event && roles.of(flow.to.track, after - 1) != Role::kOther) {
      launches.push_back({.from = flow.from, .track = flow.to.track, .event = after - 1});
    }
  }
  return launches;
}

}  // namespace runboard::profile::analysis
