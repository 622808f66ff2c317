#include "push/pusher.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "push/ids.h"
#include "runboard/detail/format.h"
#include "runboard/http.h"
#include "schema.h"

namespace runboard::clickhouse {
namespace {

// With these, a query stays below ClickHouse's limit of 256 KiB.
constexpr std::size_t kJobsPerLookup = 100;
constexpr std::size_t kMostRunsLookedUp = 100;  // Of one job.

std::uint64_t series_id_of(std::uint64_t job_id, std::uint64_t attempt, const Series& series) {
  return Hash(job_id)
      .add(attempt)
      .add(series.plugin())
      .add(series.tag())
      .add(series.holds_scalars() ? "scalars" : "tensors")
      .id();
}

std::uint64_t latest_revision_of(const PushedJob& job) {
  auto latest = job.row.revision;
  for (const auto& [id, series] : job.series) latest = std::max(latest, series.row.revision);
  return latest;
}

// The server cannot see a job's files of hyperparameters, so all that the run table has read travels as attributes.
AttemptTuple tuple_of(const Snapshot& snapshot, const JobTable& table, const Attempt& attempt) {
  AttemptTuple tuple{.start_time = attempt.start_time, .last_time = attempt.last_time};
  for (const auto& [key, value] : snapshot.attributes(attempt.name)) {
    if (!key.starts_with(RUNBOARD_HPARAM_PREFIX)) tuple.attributes.push_back({std::string(key), std::string(value)});
  }
  for (const auto& [name, value] : table.settings(snapshot, attempt.name))
    tuple.attributes.push_back({RUNBOARD_HPARAM_PREFIX + name, value});
  for (const Resume& resume : snapshot.resumes(attempt.name))
    tuple.resumes.push_back({std::string(resume.plugin), std::string(resume.tag), resume.step, resume.wall_time});
  return tuple;
}

JobRow row_of(const Snapshot& snapshot, const JobTable& table, const LoggedJob& job) {
  JobRow row{.job = job.name,
             .name_hash = Hash().add(job.name).id(),
             .origin = job.origin,
             .start_time = job.run().start_time,
             .last_time = job.run().last_time,
             .run_ids = job.run_ids};
  for (const Attempt& attempt : job.attempts) row.attempts.push_back(tuple_of(snapshot, table, attempt));
  for (const Damage& each : snapshot.damage(job.run().name))
    row.damage.push_back({std::string(each.file), std::string(each.reason), each.offset, each.length});
  return row;
}

void send_all_series(const LoggedJob& job, PushedJob& pushed, std::uint64_t revision, Batch& batch) {
  std::set<std::uint64_t> logged;
  for (std::uint32_t attempt = 1; attempt <= job.series.size(); ++attempt) {
    for (const Series& series : job.series[attempt - 1]) {
      const auto id = series_id_of(pushed.row.job_id, attempt, series);
      const PushedSeries unsent{.row = {.job_id = pushed.row.job_id, .series_id = id, .attempt = attempt}};
      send_series(series, pushed.series.try_emplace(id, unsent).first->second, revision, batch);
      logged.insert(id);
    }
  }
  for (auto& [id, series] : pushed.series) {
    if (logged.contains(id) || series.row.is_removed) continue;
    series = {.row = std::move(series.row)};
    series.row.is_removed = true;
    series.row.revision = revision;
    batch.add(series.row);
  }
}

}  // namespace

struct Pusher::Round {
  // Above all that the job has, even if another machine's clock is ahead. One stays free below it, for intents.
  [[nodiscard]] std::uint64_t revision_for(const PushedJob& job) const {
    return std::max(clock, latest_revision_of(job) + 2);
  }

  // In microseconds, from before the snapshot. Of two pushers of the same logs, the later look at them then wins.
  std::uint64_t clock;
  Snapshot snapshot;
  Batch batch;
  std::function<void()> on_compared;
  std::set<std::uint64_t> job_ids{};  // These three are of the jobs that have been sent.
  std::set<std::uint64_t> run_ids{};
  std::set<std::string> names{};
  std::set<std::uint64_t> related_ids{};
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
  auto changed = changed_jobs(round.snapshot);
  if (changed.empty()) return progress;
  check_schema(*database_);
  progress.jobs_to_compare = changed.size();
  for (std::size_t first = 0; first < changed.size(); first += kJobsPerLookup) {
    std::vector<LoggedJob> jobs;
    for (auto& attempts : std::span(changed).subspan(first, std::min(kJobsPerLookup, changed.size() - first)))
      jobs.emplace_back(round.snapshot, std::move(attempts), prefix_);
    push_some(jobs, round);
  }
  remove_regrouped(round);
  round.batch.finish();
  return progress;
} catch (...) {
  version_ = 0;
  job_versions_.clear();
  pushed_.clear();
  throw;
}

std::vector<std::vector<Attempt>> Pusher::changed_jobs(const Snapshot& snapshot) {
  // A run that has left a job is a job again, and has not changed by that.
  const auto since = snapshot.catalog_version() > version_ ? 0 : version_;
  version_ = snapshot.version();
  if (since == 0) std::erase_if(job_versions_, [&](const auto& each) { return !snapshot.attempt_with_id(each.first); });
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
  for (const PushedJob* each : related) round.related_ids.insert(each->row.job_id);
  std::vector<std::uint64_t> ids;
  std::vector<std::uint64_t> new_ids;
  for (const LoggedJob& job : jobs) {
    const auto same = std::ranges::find_if(
        related, [&](const PushedJob* each) { return each->row.job == job.name && is_same_job(job, *each); });
    ids.push_back(same != related.end() ? (*same)->row.job_id : job.new_id());
    if (round.related_ids.contains(ids.back())) continue;
    pushed_[ids.back()] = {.row = {.job_id = ids.back()}};
    new_ids.push_back(ids.back());
  }
  load_series(new_ids);  // A push that was ended may have stored some, before their job.
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    push_job(jobs[index], pushed_[ids[index]], round);
    round.on_compared();
  }
}

// Those that have the name of one of these jobs, or begin with one of their runs.
std::vector<PushedJob*> Pusher::related_jobs(std::span<const LoggedJob> jobs, const Round& round) {
  std::set<std::uint64_t> names;
  std::set<std::uint64_t> runs;
  for (const LoggedJob& job : jobs) {
    names.insert(Hash().add(job.name).id());
    for (const auto id : job.run_ids | std::views::take(kMostRunsLookedUp)) runs.insert(id);
  }
  const auto condition = "name_hash IN (" + listed(names) + ") OR run_ids[1] IN (" + listed(runs) + ')';
  std::vector<PushedJob*> related;
  std::vector<std::uint64_t> unknown;
  for (JobRow& row : database_->select_where<JobRow>(condition)) {
    PushedJob& job = pushed_[row.job_id];
    related.push_back(&job);
    if (job.row.revision == row.revision || round.job_ids.contains(row.job_id)) continue;
    unknown.push_back(row.job_id);
    job = {.row = std::move(row)};
  }
  load_series(unknown);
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

void Pusher::push_job(const LoggedJob& job, PushedJob& pushed, Round& round) {
  if (is_behind(job, pushed)) {
    if (told_behind_.insert(job.name).second)
      host_.info("the database has more of " + in_quotes(job.name) + " than these logs do, and keeps that");
    return;
  }
  round.job_ids.insert(pushed.row.job_id);
  round.run_ids.insert(job.run_ids.begin(), job.run_ids.end());
  round.names.insert(job.name);

  const auto revision = round.revision_for(pushed);
  send_all_series(job, pushed, revision, round.batch);
  JobRow row = row_of(round.snapshot, table_, job);
  row.job_id = pushed.row.job_id;
  row.series_count = pushed.series.size();
  row.revision = pushed.row.revision;
  if (as_binary(row) == as_binary(pushed.row) && latest_revision_of(pushed) == row.revision) return;
  row.revision = revision;
  round.batch.add(row);
  pushed.row = std::move(row);
}

// Runs that were pushed as one job may since have become parts of others, as when Keras begins to validate.
void Pusher::remove_regrouped(Round& round) {
  const auto is_sent = [&](std::uint64_t run_id) { return round.run_ids.contains(run_id); };
  for (const auto id : round.related_ids) {
    PushedJob& job = pushed_[id];
    if (job.row.is_removed || round.names.contains(job.row.job) || !std::ranges::all_of(job.row.run_ids, is_sent))
      continue;
    job.row.revision = round.revision_for(job);
    job.row.is_removed = true;
    round.batch.add(job.row);
  }
}

}  // namespace runboard::clickhouse
