#include "push/logged_job.h"

#include <cmath>
#include <filesystem>
#include <optional>
#include <span>
#include <utility>

#include "push/ids.h"
#include "runboard/detail/environment.h"
#include "runboard/detail/names.h"

namespace runboard::clickhouse {
namespace {

std::string origin_of(const Run& run) {
  const bool is_local = !run.directory.empty() && run.directory.find("://") == std::string_view::npos;
  if (!is_local) return std::string(run.directory);
  return machine_name() + ':' + std::filesystem::absolute(run.directory).lexically_normal().string();
}

LoggedFile logged_file_of(const runboard_log_file& file) {
  FileTuple facts{.id = file.lost_id,
                  .name = Path(std::string(view(file.path))).name(),
                  .node = std::string(view(file.node)),
                  .opened = file.opened,
                  .closed = file.closed};
  // The id is the same for each copy of the file, however much of it that has.
  if (file.lost_id == 0) facts.id = Hash().add(facts.name).add(file.opened).add(std::int64_t{file.precedence}).id();
  for (const runboard_start& start : std::span(file.starts, file.start_count))
    facts.starts.push_back({start.step, start.wall_time});
  return {.facts = std::move(facts), .precedence = file.precedence, .is_lost = file.lost_id != 0};
}

std::vector<LoggedAttempt> attempts_of(const Host& host, const Snapshot& snapshot, const std::vector<Attempt>& all) {
  std::vector<LoggedAttempt> attempts;
  for (const Attempt& about : all) {
    auto series = snapshot.series({.run = about.name, .each_attempt = true});
    std::erase_if(series, [](const Series& each) { return each.is_derived() || each.total_count() == 0; });
    std::vector<LoggedFile> files;
    Visitor take([&](const runboard_log_file* file) { files.push_back(logged_file_of(*file)); });
    host.table<runboard_log_files>(RUNBOARD_LOG_FILES_ID)
        .list(snapshot.handle(), str(about.name), &decltype(take)::call, &take);
    take.rethrow();
    attempts.push_back({.about = about, .series = std::move(series), .files = std::move(files)});
  }
  return attempts;
}

}  // namespace

LoggedJob::LoggedJob(const Host& host, Snapshot its_snapshot, const std::vector<Attempt>& its_attempts,
                     const std::string& prefix)
    : snapshot(std::move(its_snapshot)), attempts(attempts_of(host, snapshot, its_attempts)) {
  name = detail::name_below(prefix, run().name);
  origin = origin_of(run());
  for (const Run& part : snapshot.parts(run().name))
    run_ids.push_back(Hash().add(detail::name_below(prefix, part.name)).id());
}

LoggedJob LoggedJob::as_restored(const Host& host, const runboard_snapshot* restored,
                                 std::shared_ptr<const LostTensors> tensors) const {
  LoggedJob job = *this;
  job.restored_snapshot.reset(restored, host.table<runboard_data>(RUNBOARD_DATA_ID).close);
  job.snapshot = host.snapshot(restored);
  job.attempts = attempts_of(host, job.snapshot, job.snapshot.attempts());
  job.lost_tensors = std::move(tensors);
  return job;
}

std::multiset<std::uint64_t> LoggedJob::file_ids() const {
  std::multiset<std::uint64_t> ids;
  for (const LoggedAttempt& attempt : attempts) {
    for (const LoggedFile& file : attempt.files) ids.insert(file.facts.id);
  }
  return ids;
}

std::uint64_t LoggedJob::new_id() const {
  // TensorFlow's start times are whole seconds, which the jobs of an array may share. A point's time is finer.
  std::optional<Point> earliest;
  for (const Series& each : attempts.front().series) {
    const Point first = each.at(0, Points::kWritten);
    if (std::isfinite(first.wall_time) && (!earliest || first.wall_time < earliest->wall_time)) earliest = first;
  }
  Hash hash = Hash().add(name).add(run().start_time);
  return (earliest ? hash.add(earliest->wall_time).add(earliest->value) : hash.add(origin)).id();
}

std::uint64_t series_id_of(std::uint64_t job_id, std::uint64_t attempt, const Series& series) {
  const std::string_view kind = series.holds_scalars() ? "scalars" : "tensors";
  return Hash(job_id).add(attempt).add(series.plugin()).add(series.tag()).add(kind).id();
}

}  // namespace runboard::clickhouse
