#include "push/job_row.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "push/ids.h"

namespace runboard::clickhouse {
namespace {

bool is_hparam(const Attribute& attribute) { return attribute.key.starts_with(RUNBOARD_HPARAM_PREFIX); }

// Without its hyperparameters.
AttemptTuple tuple_of(const Snapshot& snapshot, const Attempt& attempt) {
  AttemptTuple tuple{.start_time = attempt.start_time, .last_time = attempt.last_time};
  for (const auto& [key, value] : snapshot.attributes(attempt.name)) {
    if (!key.starts_with(RUNBOARD_HPARAM_PREFIX)) tuple.attributes.push_back({std::string(key), std::string(value)});
  }
  for (const Resume& resume : snapshot.resumes(attempt.name))
    tuple.resumes.push_back({std::string(resume.plugin), std::string(resume.tag), resume.step, resume.wall_time});
  return tuple;
}

// The server cannot see a job's files of hyperparameters, so all that the run table has read travels as attributes.
void add_hparams(AttemptTuple& tuple, const JobTable& table, const Snapshot& snapshot, const Attempt& attempt) {
  for (const auto& [name, value] : table.settings(snapshot, attempt.name))
    tuple.attributes.push_back({RUNBOARD_HPARAM_PREFIX + name, value});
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

bool has_file(const LoggedAttempt& attempt, const LoggedFile& file) {
  return std::ranges::any_of(attempt.files,
                             [&](const LoggedFile& each) { return !each.is_lost && each.facts.id == file.facts.id; });
}

// The attempt of `job` that has this file. Null if none does.
const LoggedAttempt* attempt_with(const LoggedJob& job, const LoggedFile& file) {
  const auto found =
      std::ranges::find_if(job.attempts, [&](const LoggedAttempt& each) { return has_file(each, file); });
  return found != job.attempts.end() ? &*found : nullptr;
}

// Without the lost files, the logs may take several attempts for one. Its hyperparameters then go to the last of
// those, except for the ones that the first had already.
void add_logged_hparams(JobRow& row, const JobTable& table, const LoggedJob& logged, const LoggedJob& restored,
                        const std::vector<AttemptTuple>& stored) {
  for (const LoggedAttempt& attempt : logged.attempts) {
    if (attempt.files.empty()) continue;
    const auto last_of_best_format =
        std::ranges::upper_bound(attempt.files, attempt.files.front().precedence, {}, &LoggedFile::precedence) - 1;
    const LoggedAttempt* first = attempt_with(restored, attempt.files.front());
    const LoggedAttempt* last = attempt_with(restored, *last_of_best_format);
    if (first == nullptr || last == nullptr) continue;
    AttemptTuple& tuple = row.attempts[last->about.number - 1];
    add_hparams(tuple, table, logged.snapshot, attempt.about);
    if (first >= last || last->about.number > stored.size()) continue;
    const auto& earlier = stored[first->about.number - 1].attributes;
    std::erase_if(tuple.attributes,
                  [&](const Attribute& each) { return is_hparam(each) && std::ranges::count(earlier, each) != 0; });
  }
}

void add_logged_attempts(JobRow& row, const JobTable& table, const LoggedJob& logged, const JobRow& stored) {
  for (const LoggedAttempt& attempt : logged.attempts) {
    row.attempts.push_back(tuple_of(logged.snapshot, attempt.about));
    add_hparams(row.attempts.back(), table, logged.snapshot, attempt.about);
  }
  // A copy of the logs may have come without its files of hyperparameters.
  auto& latest = row.attempts.back().attributes;
  if (row.attempts.size() == stored.attempts.size() && std::ranges::none_of(latest, is_hparam))
    std::ranges::copy_if(stored.attempts.back().attributes, std::back_inserter(latest), is_hparam);
}

void add_restored_attempts(JobRow& row, const JobTable& table, const LoggedJob& logged, const LoggedJob& restored,
                           const PushedJob& pushed) {
  const auto stored_at = [&stored = pushed.row.attempts](std::size_t index) {
    return index < stored.size() ? stored[index] : AttemptTuple{.start_time = HUGE_VAL, .last_time = -HUGE_VAL};
  };
  for (const LoggedAttempt& attempt : restored.attempts)
    row.attempts.push_back(tuple_of(restored.snapshot, attempt.about));
  add_logged_hparams(row, table, logged, restored, pushed.row.attempts);
  for (std::size_t index = 0; index < row.attempts.size(); ++index) {
    const bool has_lost_file = std::ranges::any_of(restored.attempts[index].files, &LoggedFile::is_lost);
    if (has_lost_file || std::ranges::none_of(row.attempts[index].attributes, is_hparam))
      keep_stored(row.attempts[index], stored_at(index));
  }
  // A tag that was left alone may be all that an attempt has.
  for (const auto& [id, series] : pushed.series) {
    while (!series.row.is_removed && row.attempts.size() < series.row.attempt)
      row.attempts.push_back(stored_at(row.attempts.size()));
  }
  row.start_time = std::min(row.start_time, pushed.row.start_time);
  row.last_time = std::max(row.last_time, pushed.row.last_time);
}

// Of two copies of a file, the longer counts.
void add_files(JobRow& row, const LoggedJob& logged, const std::vector<FileTuple>& stored) {
  row.files = stored;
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
  if (restored != nullptr) {
    add_restored_attempts(row, table, logged, *restored, pushed);
    add_files(row, logged, pushed.row.files);
  } else {
    add_logged_attempts(row, table, logged, pushed.row);
    add_files(row, logged, {});
  }
  for (const Damage& each : logged.snapshot.damage(logged.run().name))
    row.damage.push_back({std::string(each.file), std::string(each.reason), each.offset, each.length});
  return row;
}

}  // namespace runboard::clickhouse
