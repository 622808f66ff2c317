#include "interactive/sources.h"

#include <utility>

#include "bounds.h"
#include "runboard/fields.h"
#include "runboard/http.h"
#include "stream/stream_error.h"

namespace runboard::debugger {
namespace {

constexpr unsigned kSourceFile = 1, kFilePath = 2, kFileLine = 5;
constexpr unsigned kOpLog = 5, kLogEntry = 1, kLogString = 2, kStringId = 1, kStringText = 2;
constexpr unsigned kOpName = 1, kOpCode = 4, kFrame = 1, kFrameLine = 2, kFrameFile = 6;

}  // namespace

void Sources::add_files(std::string_view message) {
  const std::scoped_lock lock(mutex_);
  wire::for_each_in(message, kSourceFile, [this](std::string_view file) {
    constexpr std::size_t kOverhead = 200;
    const std::string path(wire::field_in(file, kFilePath).bytes);
    const auto known = files_.find(path);
    const auto bytes =
        file.size() + (known == files_.end() ? file_bytes_ + kOverhead : file_bytes_ - known->second.size());
    if (bytes > kMaxSourceBytes) throw OverLimit("the source files have too many bytes", kMaxSourceBytes);
    file_bytes_ = bytes;
    if (files_.insert_or_assign(path, file).second) paths_.push_back(path);
    ++version_;
  });
}

// A program sends all of them whenever its graph has grown. The latest count even if they are fewer, since they are
// then a restarted program's.
void Sources::replace_tracebacks(std::string_view message) {
  Tracebacks fresh;
  const auto log = wire::field_in(message, kOpLog).bytes;
  wire::for_each_in(log, kLogString, [&](std::string_view entry) {
    fresh.strings[wire::field_in(entry, kStringId).integer()] = wire::field_in(entry, kStringText).bytes;
  });
  wire::for_each_in(log, kLogEntry, [&](std::string_view entry) {
    std::vector<Frame> frames;
    wire::for_each_in(wire::field_in(entry, kOpCode).bytes, kFrame, [&](std::string_view frame) {
      frames.push_back(
          {.file = wire::field_in(frame, kFrameFile).integer(), .line = wire::field_in(frame, kFrameLine).integer()});
    });
    fresh.of_op[std::string(wire::field_in(entry, kOpName).bytes)] = std::move(frames);
  });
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
  std::vector<std::string_view> lines;
  wire::for_each_in(file->second, kFileLine, [&](std::string_view line) { lines.push_back(line); });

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
