// All that is known about the logs. Ingest publishes to it; everything else reads snapshots. Any thread may call it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/store/run.h"

namespace runboard::host {

struct Progress {
  bool operator==(const Progress&) const = default;

  std::uint64_t bytes_done = 0;
  std::uint64_t bytes_total = 0;
  std::uint64_t files_done = 0;
  std::uint64_t files_total = 0;
};

// Something that keeps logs from being shown, for as long as it lasts.
struct Problem {
  enum class Cause : std::uint8_t { kWaiting, kUnreadable };
  auto operator<=>(const Problem&) const = default;

  Cause cause;
  std::string path;
  std::string message;
};

// A group of runs. Only a plugin's source has any.
struct Experiment {
  bool operator==(const Experiment&) const = default;

  std::int64_t id;
  std::string name;
  double start_time;
  std::map<std::string, std::int64_t, std::less<>> run_ids{};  // The source's, by name.
};

using Experiments = std::vector<Experiment>;
using RunRef = std::shared_ptr<const StoredRun>;

struct StoreSnapshot {
  // No run or one.
  [[nodiscard]] std::span<const RunRef> runs_named(std::string_view name) const;
  // Null unless the name is that of an attempt which is not its run's latest.
  [[nodiscard]] const NamedAttempt* earlier_attempt_named(std::string_view name) const;
  [[nodiscard]] bool has_data_for(std::string_view plugin) const;

  std::uint64_t version = 0;
  std::uint64_t catalog_version = 0;  // When the set of runs or tags last changed.
  std::vector<RunRef> runs;           // By name.
  std::optional<Progress> progress;
  std::vector<Problem> problems;
  std::shared_ptr<const Experiments> experiments;
};

class Store {
 public:
  // `on_change` is called with each new version, on the thread that made it.
  explicit Store(std::function<void(std::uint64_t)> on_change = [](std::uint64_t) {})
      : on_change_(std::move(on_change)) {}

  [[nodiscard]] std::shared_ptr<const StoreSnapshot> snapshot() const;

  // Adds the run, or replaces the one of its name.
  RunRef publish(RunDraft draft);
  void remove(const std::string& name);

  void set_progress(const std::optional<Progress>& progress);
  void set_problems(std::vector<Problem> problems);
  void set_experiments(Experiments experiments);

  // Wakes those who wait for a change, for news that is not in the store.
  void touch();

 private:
  // `apply(next version)` runs under the lock, and returns whether it changed anything.
  void change(const auto& apply);
  // These two need the lock.
  void name_attempts(StoredRun& run, const StoredRun* replaced);
  void free_name(const std::string& name, std::uint64_t version);

  std::function<void(std::uint64_t)> on_change_;
  mutable std::mutex mutex_;
  std::uint64_t version_ = 1;
  std::uint64_t catalog_version_ = 1;
  std::uint64_t next_run_id_ = 0;
  std::map<std::string, RunRef, std::less<>> runs_;
  std::optional<Progress> progress_;
  std::vector<Problem> problems_;
  std::shared_ptr<const Experiments> experiments_ = std::make_shared<const Experiments>();
  mutable std::shared_ptr<const StoreSnapshot> snapshot_;  // Made on demand, as most versions are never looked at.
};

}  // namespace runboard::host
