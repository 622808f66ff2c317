// The index of one dump, from which records are read on demand. One thread advances it. Others hold a lock() while
// they use anything but files().
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <shared_mutex>
#include <string>
#include <vector>

#include "debug_event.h"
#include "discovery.h"
#include "followed_file.h"
#include "program.h"
#include "timeline.h"

namespace runboard::debugger_v2 {

// A parsed record, with the bytes that its views point into.
template <typename Parsed>
class Held {
 public:
  Held(std::string record, Parsed (*parse)(std::string_view))
      : record_(std::make_unique<std::string>(std::move(record))), parsed_(parse(*record_)) {}

  const Parsed& operator*() const { return parsed_; }
  const Parsed* operator->() const { return &parsed_; }

 private:
  std::unique_ptr<std::string> record_;
  Parsed parsed_;
};

// A tensor that an eager execution gave.
struct EagerOutput {
  std::int64_t id = 0;
  StepIndex step = 0;
  std::uint32_t slot = 0;
};

class Dump {
 public:
  explicit Dump(DumpFiles files);

  // Reads a little more of each file. Returns whether more is known to be there.
  bool advance();
  // Whether it has once read all that there was. It needs no lock.
  [[nodiscard]] bool has_caught_up() const { return has_caught_up_; }
  // Whether a file has been deleted or written over, so that only a new index will do.
  [[nodiscard]] bool is_outdated() const;

  [[nodiscard]] std::shared_lock<std::shared_mutex> lock() const { return std::shared_lock(mutex_); }

  [[nodiscard]] const DumpFiles& files() const { return files_; }
  // Differs between any two indexes in this process.
  [[nodiscard]] std::uint64_t id() const { return id_; }
  // Moves with every change, and is 0 until the files have been looked at.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] const std::deque<FollowedFile>& followed_files() const { return followed_; }

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const Timeline& executions() const { return executions_; }
  [[nodiscard]] const Timeline& traces() const { return traces_; }
  [[nodiscard]] const std::vector<EagerOutput>& eager_outputs() const { return eager_outputs_; }

  [[nodiscard]] Held<Execution> execution(std::size_t index) const;
  [[nodiscard]] Held<Trace> trace(std::size_t index) const;
  // Nothing if the record has not arrived, or was damaged.
  [[nodiscard]] std::optional<Held<OpCreation>> creation_of(const Op& op) const;
  [[nodiscard]] std::optional<Held<SourceFile>> text_of(const Source& source) const;

 private:
  [[nodiscard]] FollowedFile::Visitor visitor_of(std::size_t file);
  void add_execution(const Record& record);
  void add_trace(const Record& record, std::size_t file);

  const DumpFiles files_;
  const std::uint64_t id_;

  mutable std::shared_mutex mutex_;
  std::deque<FollowedFile> followed_;
  std::uint64_t version_ = 0;
  std::atomic<bool> has_caught_up_ = false;
  Mode mode_ = Mode::kUnknown;
  Program program_;
  Timeline executions_;
  Timeline traces_;
  std::vector<EagerOutput> eager_outputs_;  // By step.
};

}  // namespace runboard::debugger_v2
