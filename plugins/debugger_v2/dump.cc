#include "dump.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <tuple>

#include "tensor_stats.h"

namespace runboard::debugger_v2 {
namespace {

// Positions among the followed files. Each further set's traces come after these.
constexpr std::size_t kMetadataFile = 0;
constexpr std::size_t kSourcesFile = 1;
constexpr std::size_t kFramesFile = 2;
constexpr std::size_t kGraphsFile = 3;
constexpr std::size_t kExecutionsFile = 4;

std::uint64_t next_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

Step step_at(std::size_t file, const Record& record, OpId op, std::uint32_t slot) {
  constexpr std::uint64_t kOffsetMask = (std::uint64_t{1} << 48U) - 1;
  return {.offset = record.offset & kOffsetMask, .file = static_cast<std::uint16_t>(file), .op = op, .slot = slot};
}

}  // namespace

Dump::Dump(DumpFiles files) : files_(std::move(files)), id_(next_id()) {
  for (const char* suffix : {".metadata", ".source_files", ".stack_frames", ".graphs", ".execution"}) {
    followed_.emplace_back(files_.sets.front().with_suffix(suffix));
  }
  for (const Path& set : files_.sets) followed_.emplace_back(set.with_suffix(".graph_execution_traces"));
}

bool Dump::advance() {
  const std::unique_lock lock(mutex_);
  bool has_changed = version_ == 0;
  for (std::size_t file = 0; file < followed_.size(); ++file) {
    has_changed |= followed_[file].advance(visitor_of(file));
    // Steps wait for what they name.
    if (file < kExecutionsFile && followed_[file].unread_bytes() > 0) break;
  }
  if (has_changed) ++version_;
  const bool is_behind =
      std::ranges::any_of(followed_, [](const FollowedFile& file) { return file.unread_bytes() > 0; });
  if (!is_behind) has_caught_up_ = true;
  return is_behind;
}

bool Dump::is_outdated() const { return std::ranges::any_of(followed_, &FollowedFile::is_replaced); }

FollowedFile::Visitor Dump::visitor_of(std::size_t file) {
  switch (file) {
    case kMetadataFile:
      return {[](const Record& record) { std::ignore = parse_metadata(record.payload); }};
    case kSourcesFile:
      return {[this](const Record& record) { program_.add(parse_source_file(record.payload), record.offset); },
              [this](std::optional<std::size_t> count) { program_.lose_sources(count); }};
    case kFramesFile:
      return {[this](const Record& record) { program_.add(parse_stack_frame(record.payload)); }};
    case kGraphsFile:
      return {[this](const Record& record) { program_.add(parse_graph_event(record.payload), record.offset); }};
    case kExecutionsFile:
      return {[this](const Record& record) { add_execution(record); }};
    default:
      return {[this, file](const Record& record) { add_trace(record, file); }};
  }
}

void Dump::add_execution(const Record& record) {
  const Execution execution = parse_execution(record.payload);
  if (std::cmp_greater(std::max(execution.tensors.size(), execution.output_ids.size()), kMaxOutputs)) {
    throw BadRecord("an op's outputs are not within the limit of " + std::to_string(kMaxOutputs));
  }
  std::vector<TensorStats> outputs;
  outputs.reserve(execution.tensors.size());
  for (const auto tensor : execution.tensors) outputs.push_back(stats_of(execution.mode, tensor));

  const auto step = static_cast<StepIndex>(executions_.steps.size());
  executions_.add(step_at(kExecutionsFile, record, program_.eager_op(execution.type), 0), execution.wall_time, outputs);
  for (std::uint32_t slot = 0; const auto id : execution.output_ids) {
    eager_outputs_.push_back({.id = id, .step = step, .slot = slot++});
  }
  mode_ = execution.mode;
}

void Dump::add_trace(const Record& record, std::size_t file) {
  const Trace trace = parse_trace(record.payload);
  const TensorStats stats = stats_of(trace.mode, trace.tensor);
  traces_.add(step_at(file, record, program_.traced_op(trace.graph_id, trace.name.op), trace.name.slot),
              trace.wall_time, {&stats, 1});
  mode_ = trace.mode;
}

Held<Execution> Dump::execution(std::size_t index) const {
  return {followed_[kExecutionsFile].read(executions_.steps.at(index).offset), parse_execution};
}

Held<Trace> Dump::trace(std::size_t index) const {
  const Step& step = traces_.steps.at(index);
  return {followed_[step.file].read(step.offset), parse_trace};
}

std::optional<Held<OpCreation>> Dump::creation_of(const Op& op) const {
  if (!op.offset) return std::nullopt;
  return Held(followed_[kGraphsFile].read(*op.offset), parse_op_creation);
}

std::optional<Held<SourceFile>> Dump::text_of(const Source& source) const {
  if (!source.offset) return std::nullopt;
  return Held(followed_[kSourcesFile].read(*source.offset), parse_source_file);
}

}  // namespace runboard::debugger_v2
