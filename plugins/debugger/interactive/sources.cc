#include "interactive/sources.h"

#include <utility>

#include "bounds.h"
#include "runboard/detail/parsed_message.h"
#include "runboard/http.h"
#include "runboard/proto/debugger.pb.h"
#include "stream/stream_error.h"

namespace runboard::debugger {

void Sources::add_files(std::string_view message) {
  const auto sent = detail::parsed_message<proto::DebuggedSources>(message);
  const std::scoped_lock lock(mutex_);
  for (const auto& file : sent.files()) {
    constexpr std::size_t kOverhead = 200;
    const auto known = files_.find(file.path());
    const bool is_new = known == files_.end();
    auto packed = file.SerializeAsString();
    const auto bytes = packed.size() + (is_new ? file_bytes_ + kOverhead : file_bytes_ - known->second.size());
    if (bytes > kMaxSourceBytes) throw OverLimit("the source files have too many bytes", kMaxSourceBytes);
    file_bytes_ = bytes;
    files_[file.path()] = std::move(packed);
    if (is_new) paths_.push_back(file.path());
    ++version_;
  }
}

// A program sends all of them whenever its graph has grown. The latest count even if they are fewer, since they are
// then a restarted program's.
void Sources::replace_tracebacks(std::string_view message) {
  Tracebacks fresh;
  const auto sent = detail::parsed_message<proto::CallTraceback>(message);
  for (const auto& each : sent.op_log().strings()) fresh.strings[each.id()] = each.text();
  for (const auto& op : sent.op_log().ops()) {
    std::vector<Frame> frames;
    for (const auto& frame : op.code().frames()) frames.push_back({.file = frame.file_id(), .line = frame.line()});
    fresh.of_op[op.name()] = std::move(frames);
  }
  if (fresh.of_op.empty()) return;
  const std::scoped_lock lock(mutex_);
  tracebacks_ = std::move(fresh);
  ++version_;
}

std::string_view Sources::Tracebacks::path_of(const Frame& frame) const {
  const auto found = strings.find(frame.file);
  return found == strings.end() ? std::string_view() : found->second;
}

Json Sources::paths() const {
  const std::scoped_lock lock(mutex_);
  Json json;
  json.object([&] { json.field("paths", paths_); });
  return json;
}

Json Sources::content(std::string_view path) const {
  const std::scoped_lock lock(mutex_);
  const auto file = files_.find(path);
  if (file == files_.end()) throw NotFound("the program has sent no source file " + in_quotes(path));
  const auto source = detail::parsed_message<proto::DebuggedSources::File>(file->second);
  const std::vector<std::string_view> lines(source.lines().begin(), source.lines().end());

  std::map<std::int64_t, std::vector<std::pair<std::string_view, std::size_t>>> uses;
  for (const auto& [op, frames] : tracebacks_.of_op) {
    for (std::size_t depth = 0; depth < frames.size(); ++depth) {
      if (tracebacks_.path_of(frames[depth]) == path) uses[frames[depth].line].emplace_back(op, depth);
    }
  }
  Json json;
  json.object([&] {
    json.key("content").object([&] { json.field(path, lines); });
    json.key("lineno_to_op_name_and_stack_pos").object([&] {
      for (const auto& [line, ops] : uses) json.field(std::to_string(line), ops);
    });
  });
  return json;
}

Json Sources::traceback(std::string_view op) const {
  const std::scoped_lock lock(mutex_);
  const auto found = tracebacks_.of_op.find(op);
  if (found == tracebacks_.of_op.end()) throw NotFound("the program has sent no traceback of the op " + in_quotes(op));
  std::vector<std::pair<std::string_view, std::int64_t>> frames;
  for (const Frame& frame : found->second) frames.emplace_back(tracebacks_.path_of(frame), frame.line);
  Json json;
  json.object([&] { json.key("op_traceback").object([&] { json.field(op, frames); }); });
  return json;
}

}  // namespace runboard::debugger
