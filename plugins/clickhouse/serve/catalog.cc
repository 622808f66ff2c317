#include "serve/catalog.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "runboard/detail/names.h"
#include "runboard/http.h"
#include "schema.h"
#include "serve/job_description.h"

namespace runboard::clickhouse {
namespace {

constexpr std::size_t kJobsPerQuery = 100;

// Revisions only grow, so any push changes it.
struct Digest {
  static void fields(auto& self, const auto& visit) {
    visit("count()", self.count);
    visit("sum(revision)", self.revisions);
  }

  std::uint64_t count = 0;
  std::uint64_t revisions = 0;
};

struct JobHead {
  static void fields(auto& self, const auto& visit) {
    visit("job_id", self.id);
    visit("job", self.name);
    visit("first_revision", self.first_revision);
    visit("revision", self.revision);
  }

  std::uint64_t id = 0;
  std::string name;
  std::uint64_t first_revision = 0;
  std::uint64_t revision = 0;
};

}  // namespace

void Catalog::update(const JobSink& sink) {
  if (digest_.empty()) check_schema(*database_);
  const auto digest = as_binary(database_->select<Digest>(database_->table(JobRow::kTable) + " FINAL"));
  if (digest == digest_) return;
  if (!digest_.empty()) check_schema(*database_);

  Jobs changed = list_jobs();
  std::vector<std::string> gone;
  for (const auto& [name, job] : jobs_) {
    const auto now = changed.find(name);
    if (now == changed.end() || now->second.id != job.id) {
      gone.push_back(name);
    } else if (now->second.revision == job.revision) {
      changed.erase(now);
    }
  }
  for (const std::string& name : gone) {
    sink.remove(name);
    const std::scoped_lock lock(mutex_);
    forget(name);
  }
  while (!changed.empty()) {
    Jobs some;
    while (!changed.empty() && some.size() < kJobsPerQuery) some.insert(changed.extract(changed.begin()));
    load(some, sink);
  }
  digest_ = digest;
}

// Different jobs may have been pushed under one name. Every server tells them apart in the same way.
Catalog::Jobs Catalog::list_jobs() {
  auto heads = database_->select<JobHead>(database_->table(JobRow::kTable) + " FINAL WHERE NOT is_removed");
  std::ranges::sort(heads, {}, [](const JobHead& head) { return std::tie(head.name, head.first_revision, head.id); });
  detail::DistinctNames names;
  Jobs jobs;
  for (const JobHead& head : heads) jobs[names.take(head.name)] = {.id = head.id, .revision = head.revision};
  return jobs;
}

void Catalog::load(const Jobs& some, const JobSink& sink) {
  const auto condition = "job_id IN (" + listed(some | std::views::values | std::views::transform(&Job::id)) + ')';
  std::map<std::uint64_t, JobRow> jobs;
  for (JobRow& row : database_->select_where<JobRow>(condition)) jobs[row.job_id] = std::move(row);
  std::map<std::uint64_t, std::vector<SeriesRow>> series;
  for (SeriesRow& row : database_->select_where<SeriesRow>(condition)) series[row.job_id].push_back(std::move(row));
  for (const auto& [name, job] : some) {
    if (!jobs.contains(job.id) || series[job.id].size() < jobs[job.id].series_count)
      throw OutOfReach("some rows of the job " + in_quotes(name) + " are missing, as on a replica that is behind");
    put(name, jobs[job.id], std::move(series[job.id]), sink);
  }
}

void Catalog::put(const std::string& name, const JobRow& job, std::vector<SeriesRow> series, const JobSink& sink) {
  // The series of a new attempt are written before the job's row tells of it.
  std::erase_if(series, [&](const SeriesRow& row) { return row.is_removed || row.attempt > job.attempts.size(); });
  Job known{.id = job.job_id};
  for (const SeriesRow& row : series) {
    if (!row.is_sound() || row.attempt == 0)
      throw OutOfReach("the row of " + in_quotes(row.tag) + " in the job " + in_quotes(name) + " contradicts itself");
    known.series.push_back(listed_series_of(row));
  }
  {
    // The host may ask for points as soon as it has the job.
    const std::scoped_lock lock(mutex_);
    forget(name);
    remember(name, std::move(known));
  }
  sink.put(JobDescription(name, job, series).plain());
  const std::scoped_lock lock(mutex_);
  jobs_[name].revision = job.revision;
}

void Catalog::forget(const std::string& name) {
  const auto job = jobs_.extract(name);
  if (!job) return;
  names_.erase(job.mapped().id);
  for (const SeriesRef& series : job.mapped().series) series_.erase(series->id);
}

void Catalog::remember(const std::string& name, Job job) {
  names_[job.id] = name;
  for (const SeriesRef& series : job.series) series_[series->id] = series;
  jobs_[name] = std::move(job);
}

SeriesRef Catalog::series(std::uint64_t id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = series_.find(id);
  if (found == series_.end()) throw OutOfReach("a push has just removed or renamed these points");
  return found->second;
}

std::vector<SeriesRef> Catalog::series_from(std::uint64_t job_id, std::size_t most) const {
  const std::scoped_lock lock(mutex_);
  std::vector<SeriesRef> found;
  const auto name = names_.find(job_id);
  if (name == names_.end()) return found;
  for (auto job = jobs_.find(name->second); job != jobs_.end() && found.size() < most; ++job)
    found.insert(found.end(), job->second.series.begin(), job->second.series.end());
  return found;
}

}  // namespace runboard::clickhouse
