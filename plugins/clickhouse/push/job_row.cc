#include "push/job_row.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "push/ids.h"

namespace runboard::clickhouse {
namespace {

bool is_hparam(const Attribute& attribute) { return attribute.key.starts_with(RUNBOARD_HPARAM_PREFIX); }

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

// What is logged takes the place of what is stored under the same key.
void keep_stored(AttemptTuple& attempt, const AttemptTuple& stored) {
  attempt.start_time = std::min(attempt.start_time, stored.start_time);
  attempt.last_time = std::max(attempt.last_time, stored.last_time);
  for (Attribute& logged : std::exchange(attempt.attributes, stored.attributes)) {
    const auto known = std::ranges::find(attempt.attributes, logged.key, &Attribute::key);
    if (known == attempt.attributes.end()) {
      attempt.attributes.push_back(std::move(logged));
    } else {
      *known = std::move(logged);
    }
  }
}

// A copy of the logs may have come without its files of hyperparameters.
void keep_lost_hparams(JobRow& row, const JobRow& stored) {
  auto& latest = row.attempts.back().attributes;
  if (row.attempts.size() == stored.attempts.size() && std::ranges::none_of(latest, is_hparam))
    std::ranges::copy_if(stored.attempts.back().attributes, std::back_inserter(latest), is_hparam);
}

// A lost file is put back with its points alone, so its attributes and hyperparameters come from the stored row.
void keep_what_lost_files_gave(JobRow& row, const LoggedJob& restored, const PushedJob& pushed) {
  const auto& stored = pushed.row.attempts;
  for (std::size_t index = 0; index < std::min(row.attempts.size(), stored.size()); ++index) {
    if (std::ranges::any_of(restored.attempts[index].files, &LoggedFile::is_lost))
      keep_stored(row.attempts[index], stored[index]);
  }
  // A tag that was left alone may be all that an attempt has.
  for (const auto& [id, series] : pushed.series) {
    while (!series.row.is_removed && row.attempts.size() < std::min<std::size_t>(series.row.attempt, stored.size()))
      row.attempts.push_back(stored[row.attempts.size()]);
  }
  row.start_time = std::min(row.start_time, pushed.row.start_time);
  row.last_time = std::max(row.last_time, pushed.row.last_time);
  row.files = pushed.row.files;
}

// Of two copies of a file, the longer counts.
void add_files(JobRow& row, const LoggedJob& logged) {
  for (const LoggedAttempt& attempt : logged.attempts) {
    for (const LoggedFile& file : attempt.files) {
      if (std::isfinite(file.facts.opened)) row.files.push_back(file.facts);
    }
  }
  std::ranges::sort(row.files, {}, [](const FileTuple& file) { return std::pair(file.id, -file.closed); });
  row.files.erase(std::ranges::unique(row.files, {}, &FileTuple::id).begin(), row.files.end());
}

}  // namespace

JobRow row_of(const JobTable& table, const LoggedJob& logged, const LoggedJob* restored, const PushedJob& pushed) {
  JobRow row{.job = logged.name,
             .name_hash = Hash().add(logged.name).id(),
             .origin = logged.origin,
             .start_time = logged.run().start_time,
             .last_time = logged.run().last_time,
             .run_ids = logged.run_ids};
  const LoggedJob& whole = restored != nullptr ? *restored : logged;
  for (const LoggedAttempt& attempt : whole.attempts)
    row.attempts.push_back(tuple_of(whole.snapshot, table, attempt.about));
  if (restored != nullptr) keep_what_lost_files_gave(row, *restored, pushed);
  keep_lost_hparams(row, pushed.row);
  add_files(row, logged);
  for (const Damage& each : logged.snapshot.damage(logged.run().name))
    row.damage.push_back({std::string(each.file), std::string(each.reason), each.offset, each.length});
  return row;
}

}  // namespace runboard::clickhouse
