#include "push/restorer.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "push/lost_files.h"

namespace runboard::clickhouse {
namespace {

std::multiset<std::uint64_t> file_ids_of(const LoggedJob& job) {
  std::multiset<std::uint64_t> ids;
  for (const LoggedAttempt& attempt : job.attempts) {
    for (const LoggedFile& file : attempt.files) ids.insert(file.facts.id);
  }
  return ids;
}

}  // namespace

bool Restorer::knows(const LoggedJob& logged, const PushedJob& pushed) const {
  const auto known = known_.find(pushed.row.job_id);
  return known != known_.end() && known->second.job.name == logged.name &&
         known->second.logged_files == file_ids_of(logged);
}

// Null if no such file is lost.
const LoggedJob* Restorer::with_whole_files(const LoggedJob& logged, const PushedJob& pushed, Comparison& found) {
  if (knows(logged, pushed)) {
    LoggedJob& job = known_.at(pushed.row.job_id).job;
    job = with_lost_files(host_, *database_, logged, {}, &job);
    return &job;
  }
  known_.erase(pushed.row.job_id);
  std::vector<LostFile> whole;
  for (LostFile& file : lost_files_of(logged, pushed, std::exchange(found.lost, {}))) {
    if (file.is_whole && file.placement == RUNBOARD_BY_ITS_POINTS) {
      whole.push_back(std::move(file));
    } else {
      std::ranges::move(file.remainders, std::back_inserter(found.lost));
    }
  }
  if (whole.empty()) return nullptr;
  Known known{.logged_files = file_ids_of(logged), .job = with_lost_files(host_, *database_, logged, whole)};
  return &known_.emplace(pushed.row.job_id, std::move(known)).first->second.job;
}

std::optional<LoggedJob> Restorer::restore(const LoggedJob& logged, PushedJob& pushed, Comparison& found) {
  const LoggedJob* restored = with_whole_files(logged, pushed, found);
  if (restored != nullptr) found = compare_points(*restored, pushed, *database_);
  if (!found.lacks_points()) return restored != nullptr ? std::optional(*restored) : std::nullopt;
  const LoggedJob& job = restored != nullptr ? *restored : logged;
  auto others = lost_files_of(job, pushed, std::exchange(found.lost, {}));
  return with_lost_files(host_, *database_, job, others);
}

}  // namespace runboard::clickhouse
