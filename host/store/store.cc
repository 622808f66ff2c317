#include "host/store/store.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace runboard::host {
namespace {

constexpr std::string_view kAttemptInfix = " (attempt ";

// The run that an earlier attempt of this name would belong to.
std::string_view run_of_attempt(std::string_view name) { return name.substr(0, name.rfind(kAttemptInfix)); }

std::string_view name_of(const RunRef& run) { return run->name; }

// Whether it stays in the same lists.
bool has_same_place(const StoredRun& run, const StoredRun& before) {
  return run.precedence == before.precedence && run.is_alias == before.is_alias &&
         std::ranges::equal(run.parts, before.parts, {}, &StoredRun::id, &StoredRun::id);
}

bool has_lost_parts(const StoredRun& job, const StoredRun& before) {
  return !before.parts.empty() &&
         (job.precedence != before.precedence || !std::ranges::includes(job.parts, before.parts, {}, name_of, name_of));
}

// They stay as they are until their derivers have seen the news.
void keep_derived(StoredRun& run, const StoredRun& replaced) {
  NamedAttempt& latest = run.attempts.back();
  for (const NamedAttempt& before : replaced.attempts) {
    const auto now = std::ranges::find(run.attempts, before.id, &NamedAttempt::id);
    if (!before.derived || now == run.attempts.end()) continue;
    // The latest attempt's id has passed to a new one.
    if (&*now == &latest && run.attempts.size() != replaced.attempts.size()) continue;
    run.set_derived(*now, before.derived->own, before.derived->version);
  }
}

bool has_same_tags(const SeriesList& one, const SeriesList& other) {
  const auto metadata_of = [](const ListedSeries& series) { return series->shared_metadata(); };
  return std::ranges::equal(one, other, {}, metadata_of, metadata_of);
}

}  // namespace

RunRef StoreSnapshot::run_named(std::string_view name) const {
  RunRef listed = runs.find(name);
  return listed != nullptr ? listed : copies.find(name);
}

const StoredRun* StoreSnapshot::job_named(std::string_view name) const { return jobs.find(name).get(); }

std::pair<const StoredRun*, const NamedAttempt*> StoreSnapshot::attempt_named(std::string_view name) const {
  const auto owner = run_of_attempt(name);
  for (const auto each : {name, owner}) {
    const StoredRun* job = job_named(each);
    const StoredRun* run = job != nullptr ? job : run_named(each).get();
    if (run == nullptr) continue;
    if (run->name == name) return {run, &run->attempts.back()};
    const auto found = std::ranges::find(run->attempts, name, &NamedAttempt::name);
    if (found != run->attempts.end()) return {run, &*found};
  }
  return {};
}

bool StoreSnapshot::is_incomplete() const {
  return std::ranges::any_of(problems, [](const Problem& each) { return each.cause != Problem::Cause::kSkipped; });
}

bool StoreSnapshot::has_data_for(std::string_view plugin) const { return catalog->has_data_for(plugin, jobs); }

std::pair<const StoredRun*, const NamedAttempt*> StoreSnapshot::attempt_with_id(std::uint64_t id) const {
  const std::string* name = catalog->job_of_attempt(id, jobs);
  if (name == nullptr) return {};
  const StoredRun* job = job_named(*name);
  return {job, &*std::ranges::find(job->attempts, id, &NamedAttempt::id)};
}

void Store::change(const auto& apply) {
  std::uint64_t version = 0;
  {
    const std::scoped_lock lock(mutex_);
    if (!apply(version_ + 1)) return;
    version = ++version_;
  }
  has_changed_.notify_all();
  on_change_(version);
}

std::shared_ptr<const StoreSnapshot> Store::snapshot() const {
  std::shared_ptr<const StoreSnapshot> outdated;  // Freed after the lock is released.
  const std::scoped_lock lock(mutex_);
  if (snapshot_ && snapshot_->version == version_) return snapshot_;
  StoreSnapshot made{.version = version_, .catalog_version = catalog_version_, .parting_version = parting_version_};
  list_runs(made);
  if (!progress_.empty()) made.progress = progress_.begin()->second;
  for (const auto& [producer, problems] : problems_) {
    made.problems.insert(made.problems.end(), problems.begin(), problems.end());
  }
  outdated = std::exchange(snapshot_, std::make_shared<const StoreSnapshot>(std::move(made)));
  grown_.clear();
  needs_listing_ = false;
  return snapshot_;
}

void Store::list_runs(StoreSnapshot& snapshot) const {
  if (!needs_listing_ && snapshot_->catalog_version == catalog_version_) {
    std::tie(snapshot.runs, snapshot.copies, snapshot.jobs, snapshot.catalog) =
        std::tie(snapshot_->runs, snapshot_->copies, snapshot_->jobs, snapshot_->catalog);
    for (const auto& [id, run] : grown_) {
      for (RunList* list : {&snapshot.runs, &snapshot.copies, &snapshot.jobs}) list->renew(run);
    }
    return;
  }

  std::vector<RunRef> runs;
  std::vector<RunRef> copies;
  std::vector<RunRef> jobs;
  std::unordered_map<std::uint64_t, const StoredRun*> job_of_run;
  for (const auto& [name, job] : jobs_) {
    jobs.push_back(job);
    for (const RunRef& part : job->parts) job_of_run.emplace(part->id, job.get());
  }
  for (const auto& [name, run] : runs_) {
    const auto job = job_of_run.find(run->id);
    const bool is_joined = job != job_of_run.end();
    if (is_joined && job->second->precedence < run->precedence) {
      copies.push_back(run);
    } else {
      runs.push_back(run);
    }
    if (!is_joined && !run->is_alias && !jobs_.contains(name)) jobs.push_back(run);
  }
  std::ranges::inplace_merge(jobs, jobs.begin() + std::ssize(jobs_), {}, name_of);
  snapshot.runs = RunList(runs);
  snapshot.copies = RunList(copies);
  snapshot.jobs = RunList(jobs);
  snapshot.catalog = std::make_shared<Catalog>();
}

void Store::wait_for_change(std::uint64_t seen, std::chrono::steady_clock::time_point deadline,
                            const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  has_changed_.wait_until(lock, stop, deadline, [&] { return version_ > seen; });
}

RunRef Store::publish(RunDraft draft) {
  auto run = std::make_shared<StoredRun>(std::move(draft.run));
  RunRef replaced;
  change([&](std::uint64_t version) {
    RunsByName& listed = run->parts.empty() ? runs_ : jobs_;
    replaced = std::exchange(listed[run->name], run);
    if (replaced) {
      run->id = replaced->id;
    } else {
      run->id = next_run_id_++;
    }
    run->version = version;
    name_attempts(*run, replaced.get());
    if (replaced) keep_derived(*run, *replaced);
    if (replaced && has_lost_parts(*run, *replaced)) parting_version_ = version;
    if (!replaced) free_name(run->name, version);
    for (StoredAttempt* attempt : draft.changed_attempts) attempt->version = version;
    for (StoredSeries* series : draft.changed_series) series->stamp(version);
    if (draft.has_other_tags) catalog_version_ = version;
    if (replaced && has_same_place(*run, *replaced)) {
      grown_[run->id] = run;
    } else {
      needs_listing_ = true;
    }
    return true;
  });
  return run;
}

void Store::publish_derived(const std::string& job, std::uint64_t attempt_id, SeriesList all,
                            std::span<StoredSeries* const> changed) {
  RunRef replaced;
  change([&](std::uint64_t version) {
    RunsByName& owners = jobs_.contains(job) ? jobs_ : runs_;
    const auto owner = owners.find(job);
    if (owner == owners.end()) return false;
    auto run = std::make_shared<StoredRun>(*owner->second);
    const auto attempt = std::ranges::find(run->attempts, attempt_id, &NamedAttempt::id);
    if (attempt == run->attempts.end()) return false;
    const bool keeps_tags = attempt->derived ? has_same_tags(all, attempt->derived->own) : all.empty();
    if (keeps_tags && changed.empty()) return false;
    if (!keeps_tags) catalog_version_ = version;
    for (StoredSeries* series : changed) series->stamp(version);
    run->version = version;
    run->set_derived(*attempt, std::move(all), version);
    grown_[run->id] = run;
    replaced = std::exchange(owner->second, std::move(run));
    return true;
  });
}

void Store::name_attempts(StoredRun& run, const StoredRun* replaced) {
  for (std::size_t number = 1; number < run.attempts.size(); ++number) {
    NamedAttempt& attempt = run.attempts[number - 1];
    if (replaced != nullptr && number < replaced->attempts.size()) {
      attempt.id = replaced->attempts[number - 1].id;
    } else {
      attempt.id = next_run_id_++;
    }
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

void Store::remove(const std::string& name) { remove_from(runs_, name); }

void Store::remove_job(const std::string& name) { remove_from(jobs_, name); }

void Store::remove_from(RunsByName& runs, const std::string& name) {
  RunsByName::node_type removed;
  change([&](std::uint64_t version) {
    removed = runs.extract(name);
    if (removed) catalog_version_ = version;
    if (removed && &runs == &jobs_) parting_version_ = version;
    return !removed.empty();
  });
}

void Store::set_progress(Producer producer, const std::optional<Progress>& progress) {
  change([&](std::uint64_t /*version*/) {
    if (!progress) return progress_.erase(producer) != 0;
    const auto [known, is_new] = progress_.try_emplace(producer);
    return std::exchange(known->second, *progress) != *progress || is_new;
  });
}

bool Store::is_loading() const {
  const std::scoped_lock lock(mutex_);
  return !progress_.empty();
}

bool Store::is_loading_but_for(Producer producer) const {
  const std::scoped_lock lock(mutex_);
  return progress_.size() > progress_.count(producer);
}

void Store::set_problems(Producer producer, std::vector<Problem> problems) {
  change([&](std::uint64_t /*version*/) {
    std::swap(problems_[producer], problems);
    return problems_[producer] != problems;
  });
}

void Store::touch() {
  change([](std::uint64_t /*version*/) { return true; });
}

}  // namespace runboard::host
