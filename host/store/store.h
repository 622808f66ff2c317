// All that is known about the logs. Ingest publishes to it; everything else reads snapshots. Any thread may call it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "host/store/catalog.h"
#include "host/store/run_list.h"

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
  enum class Cause : std::uint8_t { kWaiting, kUnreadable, kSkipped };  // The last may be no log at all.
  auto operator<=>(const Problem&) const = default;

  Cause cause = Cause::kUnreadable;
  std::string path;
  std::string message;
};

// Whatever fills the store: the log directories, the joining of jobs, derivers, and from kFirstSource on each source.
using Producer = std::size_t;
inline constexpr Producer kLogDirectories = 0, kJobs = 1, kDerivers = 2, kFirstSource = 3;

struct StoreSnapshot {
  // Each of these gives null if there is none.
  [[nodiscard]] RunRef run_named(std::string_view name) const;
  [[nodiscard]] const StoredRun* job_named(std::string_view name) const;
  // The job, or else the run, that has an attempt of this name.
  [[nodiscard]] std::pair<const StoredRun*, const NamedAttempt*> attempt_named(std::string_view name) const;
  [[nodiscard]] std::pair<const StoredRun*, const NamedAttempt*> attempt_with_id(std::uint64_t id) const;

  [[nodiscard]] bool has_data_for(std::string_view plugin) const;
  // Whether part of the logs may be missing.
  [[nodiscard]] bool is_incomplete() const;

  std::uint64_t version = 0;
  std::uint64_t catalog_version = 0;  // When the set of runs, tags or attributes last changed.
  std::uint64_t parting_version = 0;  // When a job last lost a part, which may since be listed among the runs.
  RunList runs{};
  RunList copies{};  // Runs that are not listed, since their job has a better format.
  RunList jobs{};    // Those that join runs, and the runs that none does.
  std::shared_ptr<Catalog> catalog{};
  std::optional<Progress> progress{};
  std::vector<Problem> problems{};
};

class Store {
 public:
  // `on_change` is called with each new version, on the thread that made it.
  explicit Store(std::function<void(std::uint64_t)> on_change = [](std::uint64_t) {})
      : on_change_(std::move(on_change)) {}
  // Its versions begin after this one.
  explicit Store(std::uint64_t version) : Store() { version_ = version; }

  [[nodiscard]] std::shared_ptr<const StoreSnapshot> snapshot() const;

  // Adds the run, or replaces the one of its name. If it has parts, the same for a job.
  RunRef publish(RunDraft draft);
  // Replaces the derived series of an attempt of a job, if that is still there. `changed` are the new ones among them.
  void publish_derived(const std::string& job, std::uint64_t attempt_id, SeriesList all,
                       std::span<StoredSeries* const> changed);
  void remove(const std::string& name);
  void remove_job(const std::string& name);

  void set_progress(Producer producer, const std::optional<Progress>& progress);
  void set_problems(Producer producer, std::vector<Problem> problems);
  [[nodiscard]] bool is_loading() const;
  [[nodiscard]] bool is_loading_but_for(Producer producer) const;

  // Returns once the version has passed `seen`, at the deadline, or when asked to stop.
  void wait_for_change(std::uint64_t seen, std::chrono::steady_clock::time_point deadline,
                       const std::stop_token& stop) const;

  // Wakes those who wait for a change, for news that is not in the store.
  void touch();

 private:
  using RunsByName = std::map<std::string, RunRef, std::less<>>;

  // `apply(next version)` runs under the lock, and returns whether it changed anything.
  void change(const auto& apply);
  void remove_from(RunsByName& runs, const std::string& name);
  // These need the lock.
  void list_runs(StoreSnapshot& snapshot) const;
  void name_attempts(StoredRun& run, const StoredRun* replaced);
  void free_name(const std::string& name, std::uint64_t version);

  std::function<void(std::uint64_t)> on_change_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any has_changed_;
  std::uint64_t version_ = 1;
  std::uint64_t catalog_version_ = 1;
  std::uint64_t parting_version_ = 0;
  std::uint64_t next_run_id_ = 0;
  RunsByName runs_;
  RunsByName jobs_;  // Only those that join runs.
  std::map<Producer, Progress> progress_;
  std::map<Producer, std::vector<Problem>> problems_;
  // Made on demand, as most versions are never looked at. So it may be of an earlier one.
  mutable std::shared_ptr<const StoreSnapshot> snapshot_;
  // Since then: the runs that have only grown, and whether any has changed in another way.
  mutable std::map<std::uint64_t, RunRef> grown_;
  mutable bool needs_listing_ = true;
};

}  // namespace runboard::host
