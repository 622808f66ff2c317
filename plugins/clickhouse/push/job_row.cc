#include "push/job_row.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

#include "push/ids.h"

namespace runboard::clickhouse {
namespace {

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

// A copy of the logs may have come without its files of hyperparameters.
void keep_lost_hparams(AttemptTuple& attempt, const AttemptTuple& stored) {
  const auto is_hparam = [](const Attribute& each) { return each.key.starts_with(RUNBOARD_HPARAM_PREFIX); };
  if (std::ranges::none_of(attempt.attributes, is_hparam))
    std::ranges::copy_if(stored.attributes, std::back_inserter(attempt.attributes), is_hparam);
}

// What is logged takes the place of what is stored under the same key.
template <typename Item>
void merge_into(std::vector<Item>& stored, const std::vector<Item>& logged, const auto& key_of) {
  for (const Item& item : logged) {
    const auto known = std::ranges::find(stored, std::invoke(key_of, item), key_of);
    if (known == stored.end()) {
      stored.push_back(item);
    } else {
      *known = item;
    }
  }
}

void merge_into(AttemptTuple& stored, const AttemptTuple& logged) {
  stored.start_time = std::min(stored.start_time, logged.start_time);
  stored.last_time = std::max(stored.last_time, logged.last_time);
  merge_into(stored.attributes, logged.attributes, &Attribute::key);
  merge_into(stored.resumes, logged.resumes, &ResumeTuple::wall_time);
}

std::uint32_t last_attempt_with_points(const PushedJob& job) {
  std::uint32_t last = 0;
  for (const auto& [id, series] : job.series) {
    if (!series.row.is_removed) last = std::max(last, series.row.attempt);
  }
  return last;
}

}  // namespace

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

std::vector<std::uint32_t> attempt_numbers(const LoggedJob& job, const PushedJob& pushed, const Comparison& found) {
  const auto stored = periods_of(pushed);
  std::vector<std::uint32_t> numbers;
  std::uint32_t before = 0;
  for (const Attempt& attempt : job.attempts) {
    if (found.lacks_points() && std::isfinite(attempt.start_time)) {
      while (before < stored.size() && stored[before].last < attempt.start_time) ++before;
    }
    ++before;
    numbers.push_back(before);
  }
  return numbers;
}

void keep_what_logs_lack(JobRow& row, const PushedJob& pushed, const Comparison& found,
                         const std::vector<std::uint32_t>& numbers) {
  const JobRow& stored = pushed.row;
  if (!found.lacks_points()) {
    if (row.attempts.size() == stored.attempts.size()) keep_lost_hparams(row.attempts.back(), stored.attempts.back());
    return;
  }
  auto attempts = stored.attempts;
  const AttemptTuple blank{.start_time = HUGE_VAL, .last_time = -HUGE_VAL};
  attempts.resize(std::max(numbers.back(), last_attempt_with_points(pushed)), blank);
  for (std::size_t index = 0; index < numbers.size(); ++index)
    merge_into(attempts[numbers[index] - 1], row.attempts[index]);
  row.attempts = std::move(attempts);
  row.start_time = std::min(row.start_time, stored.start_time);
  row.last_time = std::max(row.last_time, stored.last_time);
}

}  // namespace runboard::clickhouse
