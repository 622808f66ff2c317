#include "push/pusher.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "push/ids.h"
#include "push/job_row.h"
#include "push/resumption.h"
#include "runboard/detail/format.h"
#include "runboard/http.h"
#include "schema.h"

namespace runboard::clickhouse {
namespace {

// With these, a query stays below ClickHouse's limit of 256 KiB.
constexpr std::size_t kJobsPerLookup = 100;
constexpr std::size_t kMostRunsLookedUp = 100;  // Of one job.

std::uint64_t latest_revision_of(const PushedJob& job) {
  auto latest = job.row.revision;
  for (const auto& [id, series] : job.series) latest = std::max(latest, series.row.revision);
  return latest;
}

bool shares_a_run(const LoggedJob& logged, const JobRow& pushed) {
  return std::ranges::find_first_of(logged.run_ids, pushed.run_ids) != logged.run_ids.end();
}

bool has_all_runs(const LoggedJob& logged, const JobRow& pushed) {
  return std::ranges::all_of(pushed.run_ids,
                             [&](std::uint64_t id) { return std::ranges::count(logged.run_ids, id) != 0; });
}

}  // namespace

struct Pusher::Round {
  // Above all that the job has, even if another machine's clock is ahead.
  [[nodiscard]] std::uint64_t revision_for(const PushedJob& job) const {
    return std::max(clock, latest_revision_of(job) + 1);
  }

  // In microseconds, from before the snapshot. Of two pushers of the same logs, the later look at them then wins.
  std::uint64_t clock;
  Snapshot snapshot;
  Batch batch;
  std::function<void()> on_compared;
  std::set<std::uint64_t> sent_ids{};  // The database may not have these jobs' rows yet.
};

struct Pusher::Plan {
  void go_on_with(const PushedJob& pushed, Comparison comparison) {
    job_id = pushed.row.job_id;
    is_new = false;
    found = std::move(comparison);
  }

  std::uint64_t job_id = 0;
  bool is_new = false;
  Comparison found{};
  // Those whose points are all in this job now: they were renamed or joined, as when Keras begins to validate.
  std::vector<PushedJob*> replaced{};
};

PushProgress Pusher::push(const OnProgress& on_progress) try {
  PushProgress progress;
  const auto on_stored = [&](std::uint64_t points, std::uint64_t jobs) {
    progress.points += points;
    progress.jobs += jobs;
    on_progress(progress);
  };
  const auto on_compared = [&] {
    ++progress.jobs_compared;
    on_progress(progress);
  };
  Round round{.clock = static_cast<std::uint64_t>(detail::seconds_since_1970() * 1e6),
              .snapshot = host_.snapshot(),
              .batch = Batch(*database_, on_stored),
              .on_compared = on_compared};
  const auto changed = changed_jobs(round.snapshot);
  if (changed.empty()) return progress;
  check_schema(*database_);
  progress.jobs_to_compare = changed.size();
  for (std::size_t first = 0; first < changed.size(); first += kJobsPerLookup) {
    std::vector<LoggedJob> jobs;
    for (const auto& attempts : std::span(changed).subspan(first, std::min(kJobsPerLookup, changed.size() - first)))
      jobs.emplace_back(host_, round.snapshot, attempts, prefix_);
    push_some(jobs, round);
  }
  round.batch.finish();
  return progress;
} catch (...) {
  compare_all_next();
  pushed_.clear();
  restorer_.forget_all();
  throw;
}

std::vector<std::vector<Attempt>> Pusher::changed_jobs(const Snapshot& snapshot) {
  // A run that has left a job is a job again, and has not changed by that.
  const auto since = snapshot.catalog_version() > version_ ? 0 : version_;
  version_ = snapshot.version();
  if (since == 0) {
    std::erase_if(job_versions_, [&](const auto& each) { return !snapshot.attempt_with_id(each.first); });
    restorer_.forget_jobs_not_in(snapshot);
  }
  std::vector<std::vector<Attempt>> jobs;
  std::vector<Attempt> attempts;
  for (const Attempt& attempt : snapshot.attempts_changed_since(since)) {
    attempts.push_back(attempt);
    if (!attempt.is_latest()) continue;
    auto& pushed_version = job_versions_[attempt.id];
    if (pushed_version != attempt.run.version) jobs.push_back(attempts);
    pushed_version = attempt.run.version;
    attempts.clear();
  }
  return jobs;
}

void Pusher::push_some(std::span<const LoggedJob> jobs, Round& round) {
  const auto related = related_jobs(jobs, round);
  std::vector<std::optional<Plan>> plans;
  std::vector<std::uint64_t> new_ids;
  for (const LoggedJob& job : jobs) {
    const auto& plan = plans.emplace_back(plan_for(job, related));
    if (!plan || !plan->is_new) continue;
    pushed_[plan->job_id] = {.row = {.job_id = plan->job_id}};
    new_ids.push_back(plan->job_id);
  }
  load_series(new_ids);  // A push that was ended may have stored some, before their job.
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const LoggedJob& job = jobs[index];
    if (auto& plan = plans[index]) {
      push_job(job, *std::move(plan), round);
    } else if (!told_behind_.contains(job.name)) {
      told_behind_.insert(job.name);
      host_.info("the database has more of " + in_quotes(job.name) + " than these logs do, and keeps that");
    }
    round.on_compared();
  }
}

// Those that have the name of one of these jobs, or one of their runs.
std::vector<PushedJob*> Pusher::related_jobs(std::span<const LoggedJob> jobs, const Round& round) {
  std::set<std::uint64_t> names;
  std::set<std::uint64_t> runs;
  for (const LoggedJob& job : jobs) {
    names.insert(Hash().add(job.name).id());
    for (const auto id : job.run_ids | std::views::take(kMostRunsLookedUp)) runs.insert(id);
  }
  const auto condition =
      "name_hash IN (" + listed(names) + ") OR arrayExists(id -> id IN (" + listed(runs) + "), run_ids)";
  std::vector<PushedJob*> related;
  std::vector<std::uint64_t> unknown;
  for (JobRow& row : database_->select_where<JobRow>(condition)) {
    PushedJob& job = pushed_[row.job_id];
    related.push_back(&job);
    if (job.row.revision == row.revision || round.sent_ids.contains(row.job_id)) continue;
    unknown.push_back(row.job_id);
    job = {.row = std::move(row)};
  }
  load_series(unknown);
  // Where two of them would do, all pushers choose the same.
  std::ranges::sort(related, {},
                    [](const PushedJob* job) { return std::pair(job->row.first_revision, job->row.job_id); });
  return related;
}

void Pusher::load_series(std::span<const std::uint64_t> job_ids) {
  for (std::size_t first = 0; first < job_ids.size(); first += kJobsPerLookup) {
    const auto some = job_ids.subspan(first, std::min(kJobsPerLookup, job_ids.size() - first));
    for (SeriesRow& row : database_->select_where<SeriesRow>("job_id IN (" + listed(some) + ')')) {
      if (!row.is_sound()) throw DatabaseError("the row of " + in_quotes(row.tag) + " contradicts itself", true);
      PushedSeries& series = pushed_[row.job_id].series[row.series_id];
      series.row = std::move(row);
    }
  }
}

// Nothing if the logs are an older copy of a job that has been pushed.
std::optional<Pusher::Plan> Pusher::plan_for(const LoggedJob& job, std::span<PushedJob* const> related) {
  for (const PushedJob* pushed : related) {
    if (pushed->row.job == job.name && !pushed->row.is_removed && restorer_.knows(job, *pushed))
      return Plan{.job_id = pushed->row.job_id};
  }
  auto plan = plan_by_points(job, related);
  if (!plan || plan->found.lacks_points()) return plan;
  if (PushedJob* resumed = job_resumed_by(job, table_, related)) {
    // Until it had a curve, it was pushed as a job of its own.
    if (!plan->is_new) plan->replaced.push_back(&pushed_.at(plan->job_id));
    plan->go_on_with(*resumed, compare_points(job, *resumed, *database_));
    std::erase(plan->replaced, resumed);
  }
  return plan;
}

std::optional<Pusher::Plan> Pusher::plan_by_points(const LoggedJob& job, std::span<PushedJob* const> related) {
  Plan plan{.job_id = shards_.place(job.new_id()), .is_new = true};
  bool is_current = false;  // It has all of a job that is shown under its name, or adds to one.
  bool is_older_copy = false;
  for (PushedJob* pushed : related) {
    const bool has_its_name = pushed->row.job == job.name;
    if (!has_its_name && (pushed->row.is_removed || !shares_a_run(job, pushed->row))) continue;
    Comparison found = compare(job, *pushed, *database_);
    is_older_copy = is_older_copy || found.is_older_copy();
    if (has_its_name && found.is_same_job && !is_current) {
      is_current = !found.is_older_copy() && !pushed->row.is_removed;
      plan.go_on_with(*pushed, std::move(found));
    } else if (!pushed->row.is_removed && (found.has_all_pushed() || (!has_its_name && pushed->series.empty()))) {
      plan.replaced.push_back(pushed);
    } else if (plan.is_new && found.is_same_job && found.is_ahead && has_all_runs(job, pushed->row)) {
      plan.go_on_with(*pushed, std::move(found));  // It was renamed, and only the database has some of its points.
    }
  }
  if (is_older_copy && !is_current) return std::nullopt;
  const auto is_taken = [&] {
    return std::ranges::any_of(related, [&](const PushedJob* each) { return each->row.job_id == plan.job_id; });
  };
  while (plan.is_new && is_taken()) plan.job_id = shards_.place(Hash(plan.job_id).add(job.origin).id());
  return plan;
}

void Pusher::send_all_series(const LoggedJob& job, PushedJob& pushed, const std::set<TagKey>& left_alone,
                             std::uint64_t revision, Batch& batch) {
  const SeriesSender sender(job, table_, *database_, revision, batch);
  std::set<std::uint64_t> logged;
  std::vector<const SeriesRow*> changed;
  for (const LoggedAttempt& attempt : job.attempts) {
    const auto number = static_cast<std::uint32_t>(attempt.about.number);
    for (const Series& series : attempt.series) {
      if (left_alone.contains(TagKey(series.plugin(), series.tag()))) continue;
      const auto id = series_id_of(pushed.row.job_id, number, series);
      const PushedSeries unsent{.row = {.job_id = pushed.row.job_id, .series_id = id, .attempt = number}};
      PushedSeries& stored = pushed.series.try_emplace(id, unsent).first->second;
      if (sender.send(attempt, series, stored)) changed.push_back(&stored.row);
      logged.insert(id);
      // Lost points may move from one series to another, and then the two rows must change at once.
      if (job.restored_snapshot == nullptr) batch.add(std::exchange(changed, {}));
    }
  }
  for (auto& [id, stored] : pushed.series) {
    const bool stays = logged.contains(id) || left_alone.contains({stored.row.plugin, stored.row.tag});
    if (stays || stored.row.is_removed) continue;
    stored = {.row = std::move(stored.row)};
    stored.row.is_removed = true;
    stored.row.revision = revision;
    changed.push_back(&stored.row);
  }
  batch.add(changed);
}

void Pusher::push_job(const LoggedJob& job, Plan plan, Round& round) {
  const auto store = [&round](PushedJob& pushed, std::uint64_t revision) {
    pushed.row.revision = revision;
    round.batch.add(pushed.row);
    round.sent_ids.insert(pushed.row.job_id);
  };
  PushedJob& pushed = pushed_[plan.job_id];
  const auto revision = round.revision_for(pushed);
  const auto [restored, left_alone] = restorer_.restore(job, pushed, std::move(plan.found));
  send_all_series(restored ? *restored : job, pushed, left_alone, revision, round.batch);
  JobRow row = row_of(table_, job, restored ? &*restored : nullptr, pushed);
  row.job_id = plan.job_id;
  row.first_revision = plan.is_new ? revision : pushed.row.first_revision;
  row.series_count = pushed.series.size();
  row.revision = pushed.row.revision;
  if (as_binary(row) != as_binary(pushed.row) || latest_revision_of(pushed) > row.revision) {
    pushed.row = std::move(row);
    store(pushed, revision);
  }
  for (PushedJob* replaced : plan.replaced) {
    replaced->row.is_removed = true;
    store(*replaced, round.revision_for(*replaced));
  }
}

}  // namespace runboard::clickhouse
