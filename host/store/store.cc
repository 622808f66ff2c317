#include "host/store/store.h"

#include <algorithm>
#include <utility>

namespace runboard::host {

std::span<const RunRef> StoreSnapshot::runs_named(std::string_view name) const {
  return std::ranges::equal_range(runs, name, {}, [](const RunRef& run) -> std::string_view { return run->name; });
}

bool StoreSnapshot::has_data_for(std::string_view plugin) const {
  return std::ranges::any_of(runs, [plugin](const RunRef& run) { return !run->series_of(plugin).empty(); });
}

void Store::change(const auto& apply) {
  std::shared_ptr<const StoreSnapshot> outdated;  // Freed after the lock is released.
  std::uint64_t version = 0;
  {
    const std::scoped_lock lock(mutex_);
    if (!apply(version_ + 1)) return;
    version = ++version_;
    outdated = std::exchange(snapshot_, nullptr);
  }
  on_change_(version);
}

std::shared_ptr<const StoreSnapshot> Store::snapshot() const {
  const std::scoped_lock lock(mutex_);
  if (!snapshot_) {
    std::vector<RunRef> runs;
    runs.reserve(runs_.size());
    for (const auto& [name, run] : runs_) runs.push_back(run);
    snapshot_ = std::make_shared<const StoreSnapshot>(StoreSnapshot{.version = version_,
                                                                    .catalog_version = catalog_version_,
                                                                    .runs = std::move(runs),
                                                                    .progress = progress_,
                                                                    .problems = problems_,
                                                                    .experiments = experiments_});
  }
  return snapshot_;
}

RunRef Store::publish(RunDraft draft) {
  auto run = std::make_shared<StoredRun>(std::move(draft.run));
  RunRef replaced;
  change([&](std::uint64_t version) {
    replaced = std::exchange(runs_[run->name], run);
    run->id = replaced ? replaced->id : next_run_id_++;
    run->version = version;
    for (StoredSeries* series : draft.changed_series) series->stamp(version);
    if (draft.has_other_tags) catalog_version_ = version;
    return true;
  });
  return run;
}

void Store::remove(const std::string& name) {
  decltype(runs_)::node_type removed;
  change([&](std::uint64_t version) {
    removed = runs_.extract(name);
    if (removed) catalog_version_ = version;
    return !removed.empty();
  });
}

void Store::set_progress(const std::optional<Progress>& progress) {
  change([&](std::uint64_t /*version*/) { return std::exchange(progress_, progress) != progress; });
}

void Store::set_problems(std::vector<Problem> problems) {
  change([&](std::uint64_t /*version*/) {
    std::swap(problems_, problems);
    return problems_ != problems;
  });
}

void Store::set_experiments(Experiments experiments) {
  change([&](std::uint64_t /*version*/) {
    if (*experiments_ == experiments) return false;
    experiments_ = std::make_shared<const Experiments>(std::move(experiments));
    return true;
  });
}

void Store::touch() {
  change([](std::uint64_t /*version*/) { return true; });
}

}  // namespace runboard::host
