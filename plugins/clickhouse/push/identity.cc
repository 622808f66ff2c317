#include "push/identity.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>
#include <span>

#include "push/ids.h"
#include "runboard/environment.h"

namespace runboard::clickhouse {
namespace {

std::string prefixed(const std::string& prefix, std::string_view name) {
  if (prefix.empty()) return std::string(name);
  return name == "." ? prefix : prefix + '/' + std::string(name);
}

std::string origin_of(const Run& run) {
  const bool is_local = !run.directory.empty() && run.directory.find("://") == std::string_view::npos;
  if (!is_local) return std::string(run.directory);
  return machine_name() + ':' + std::filesystem::absolute(run.directory).lexically_normal().string();
}

std::uint64_t hash_of(const Point& point) { return Hash().add(point.step).add(point.wall_time).add(point.value).id(); }

bool has_point(const Series& series, const Point& point) {
  if (hash_of(series.at(0, Points::kWritten)) == hash_of(point)) return true;
  const auto current = series.at_step(point.step);
  return current && hash_of(*current) == hash_of(point);
}

// Of the attempts that have the tag. Nothing if none has.
std::optional<bool> has_first_point(const LoggedJob& logged, const SeriesRow& row) {
  std::optional<bool> found;
  for (const auto& of_attempt : logged.series) {
    const auto series = std::ranges::find_if(
        of_attempt, [&](const Series& each) { return each.tag() == row.tag && each.plugin() == row.plugin; });
    if (series != of_attempt.end()) found = found.value_or(false) || has_point(*series, row.first_point().point());
  }
  return found;
}

}  // namespace

LoggedJob::LoggedJob(const Snapshot& snapshot, std::vector<Attempt> its_attempts, const std::string& prefix)
    : attempts(std::move(its_attempts)) {
  name = prefixed(prefix, run().name);
  origin = origin_of(run());
  for (const Attempt& attempt : attempts) {
    series.push_back(snapshot.series({.run = attempt.name, .each_attempt = true}));
    std::erase_if(series.back(), [](const Series& each) { return each.is_derived() || each.total_count() == 0; });
  }
  for (const Run& part : snapshot.parts(run().name)) {
    Hash hash = Hash().add(prefixed(prefix, part.name)).add(part.start_time);
    if (!std::isfinite(part.start_time)) hash.add(origin_of(part));
    run_ids.push_back(hash.id());
  }
}

std::uint64_t LoggedJob::new_id() const {
  Hash hash = Hash().add(name).add(run().start_time);
  if (std::isfinite(run().start_time)) return hash.id();
  for (const Series& each : series.front()) hash.add(each.tag()).add(hash_of(each.at(0, Points::kWritten)));
  return hash.id();
}

bool is_same_job(const LoggedJob& logged, const PushedJob& pushed) {
  if (std::isfinite(pushed.row.start_time) && pushed.row.start_time == logged.run().start_time) return true;
  // A point with a time is proof. Without times, jobs share first points by chance, so all must agree.
  bool has_any = false;
  bool has_all = true;
  for (const auto& [id, series] : pushed.series) {
    if (series.row.is_removed || series.row.attempt != 1) continue;
    const auto is_shared = has_first_point(logged, series.row);
    if (!is_shared) continue;
    if (*is_shared && std::isfinite(series.row.first_point().wall_time)) return true;
    has_any = true;
    has_all = has_all && *is_shared;
  }
  return has_any ? has_all : pushed.series.empty() && pushed.row.origin == logged.origin;
}

bool is_behind(const LoggedJob& logged, const PushedJob& pushed) {
  // The last time of a log without times is its file's date, which says nothing of a copy.
  if (std::isfinite(logged.run().start_time) && logged.run().last_time > pushed.row.last_time) return false;
  std::uint64_t in_logs = 0;
  for (const auto& of_attempt : logged.series) {
    for (const Series& series : of_attempt) in_logs += series.total_count();
  }
  std::uint64_t in_database = 0;
  for (const auto& [id, series] : pushed.series) {
    if (series.row.is_removed) continue;
    for (const List& role : std::span(series.row.lists).first(kFirstFileList)) in_database += role.count;
  }
  return in_logs < in_database;
}

}  // namespace runboard::clickhouse
