#include "host/store/store.h"

#include <algorithm>
#include <utility>

namespace runboard::host {
namespace {

constexpr std::string_view kAttemptInfix = " (attempt ";

// The run that an earlier attempt of this name would belong to.
std::string_view run_of_attempt(std::string_view name) { return name.substr(0, name.rfind(kAttemptInfix)); }

}  // namespace

std::span<const RunRef> StoreSnapshot::runs_named(std::string_view name) const {
  return std::ranges::equal_range(runs, name, {}, [](const RunRef& run) -> std::string_view { return run->name; });
}

const NamedAttempt* StoreSnapshot::earlier_attempt_named(std::string_view name) const {
  for (const RunRef& run : runs_named(run_of_attempt(name))) {
    const auto earlier = std::span(run->attempts).first(run->attempts.size() - 1);
    const auto found = std::ranges::find(earlier, name, &NamedAttempt::name);
    if (found != earlier.end()) return &*found;
  }
  return nullptr;
}

bool StoreSnapshot::has_data_for(std::string_view plugin) const {
  return std::ranges::any_of(runs, [plugin](const RunRef& run) { return !series_of(run->series(), plugin).empty(); });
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
    name_attempts(*run, replaced.get());
    if (!replaced) free_name(run->name, version);
    for (StoredAttempt* attempt : draft.changed_attempts) attempt->version = version;
    for (StoredSeries* series : draft.changed_series) series->stamp(version);
    if (draft.has_other_tags) catalog_version_ = version;
    return true;
  });
  return run;
}

void Store::name_attempts(StoredRun& run, const StoredRun* replaced) {
  for (std::size_t number = 1; number < run.attempts.size(); ++number) {
    NamedAttempt& attempt = run.attempts[number - 1];
    const bool is_known = replaced != nullptr && number < replaced->attempts.size();
    attempt.id = is_known ? replaced->attempts[number - 1].id : next_run_id_++;
    attempt.name = run.name + std::string(kAttemptInfix) + std::to_string(number) + ')';
    while (runs_.contains(attempt.name)) attempt.name += '\'';
  }
  run.attempts.back().id = run.id;
  run.attempts.back().name = run.name;
}

// A folder may be named like an attempt of another, which then takes a new name.
void Store::free_name(const std::string& name, std::uint64_t version) {
  const auto owner = runs_.find(run_of_attempt(name));
  if (owner == runs_.end() || owner->first == name) return;
  auto renamed = std::make_shared<StoredRun>(*owner->second);
  renamed->version = version;
  name_attempts(*renamed, owner->second.get());
  owner->second = std::move(renamed);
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
