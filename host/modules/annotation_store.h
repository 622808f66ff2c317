// What annotators have said about each attempt. They are asked only when someone reads. Any thread may call it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "host/store/store.h"
#include "runboard/annotations.h"

namespace runboard::host {

class RunningPlugin;

class AnnotationStore {
 public:
  using Visit = std::function<bool(const runboard_job_annotation&)>;

  struct Outcome {
    bool is_pending = false;
    std::string failure;
    std::uint64_t revision = 0;  // Moves when an annotation comes, changes or goes.
  };

  // `find_annotators` gives the running plugins that have one.
  explicit AnnotationStore(std::function<std::vector<RunningPlugin*>()> find_annotators)
      : find_annotators_(std::move(find_annotators)) {}

  // These are the two halves of read() in runboard_annotations. `visit` returns whether it wants more.
  Outcome update(const Store& store, std::chrono::milliseconds wait);
  void for_each(const Store& store, const Visit& visit);

 private:
  using Clock = std::chrono::steady_clock;
  using Batch = std::shared_ptr<const std::vector<Annotation>>;

  enum class Activity : std::uint8_t { kIdle, kQueued, kRunning };

  struct Annotator {
    Activity activity = Activity::kIdle;
    std::uint64_t asked_version = 0;  // Of the last call that has returned.
    std::uint64_t sound_version = 0;  // Of the last that succeeded.
    Clock::time_point returned;
    std::string failure;
    std::map<std::uint64_t, Batch> by_attempt;  // None is empty.
  };

  struct Call;

  // Returns whether all are up to date. It needs the lock.
  bool start_stale(const std::vector<RunningPlugin*>& plugins, const Store& store, std::uint64_t version,
                   Clock::time_point since);
  // Does nothing unless its call is queued.
  void ask(RunningPlugin& plugin, const Store& store);

  std::function<std::vector<RunningPlugin*>()> find_annotators_;
  std::mutex mutex_;
  std::condition_variable has_returned_;
  std::map<RunningPlugin*, Annotator> annotators_;
  std::uint64_t revision_ = 0;
};

}  // namespace runboard::host
