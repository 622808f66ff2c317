#include "push/logged_job.h"

#include <cmath>
#include <filesystem>
#include <optional>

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

}  // namespace

LoggedJob::LoggedJob(const Snapshot& snapshot, std::vector<Attempt> its_attempts, const std::string& prefix)
    : attempts(std::move(its_attempts)) {
  name = detail::name_below(prefix, run().name);
  origin = origin_of(run());
  for (const Attempt& attempt : attempts) {
    series.push_back(snapshot.series({.run = attempt.name, .each_attempt = true}));
    std::erase_if(series.back(), [](const Series& each) { return each.is_derived() || each.total_count() == 0; });
  }
  for (const Run& part : snapshot.parts(run().name))
    run_ids.push_back(Hash().add(detail::name_below(prefix, part.name)).id());
}

std::uint64_t LoggedJob::new_id() const {
  // TensorFlow's start times are whole seconds, which the jobs of an array may share. A point's time is finer.
  std::optional<Point> earliest;
  for (const Series& each : series.front()) {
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
