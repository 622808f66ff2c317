#include "push/restorer.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "push/lost_files.h"

namespace runboard::clickhouse {

bool Restorer::knows(const LoggedJob& logged, const PushedJob& pushed) const {
  const auto known = known_.find(pushed.row.job_id);
  return known != known_.end() && known->second.job.name == logged.name &&
         known->second.logged_files == logged.file_ids();
}

const LoggedJob* Restorer::with_whole_files(const LoggedJob& logged, const PushedJob& pushed,
                                            std::vector<Remainder>& lost) {
  if (knows(logged, pushed)) {
    LoggedJob& job = known_.at(pushed.row.job_id).job;
    job = with_lost_files(host_, *database_, logged, {}, &job);
    return &job;
  }
  known_.erase(pushed.row.job_id);
  std::vector<LostFile> whole;
  for (LostFile& file : lost_files_of(logged, pushed, std::exchange(lost, {}))) {
    if (file.is_whole && file.placement == RUNBOARD_BY_ITS_POINTS) {
      whole.push_back(std::move(file));
    } else {
      std::ranges::move(file.remainders, std::back_inserter(lost));
    }
  }
  if (whole.empty()) return nullptr;
  Known known{.logged_files = logged.file_ids(), .job = with_lost_files(host_, *database_, logged, whole)};
  return &known_.emplace(pushed.row.job_id, std::move(known)).first->second.job;
}

Restoration Restorer::restore(const LoggedJob& logged, PushedJob& pushed, Comparison found) {
  const LoggedJob* restored = with_whole_files(logged, pushed, found.lost);
  if (restored != nullptr) found = compare_points(*restored, pushed, *database_);
  if (!found.lacks_points())
    return {.job = restored != nullptr ? std::optional(*restored) : std::nullopt, .left_alone = {}};
  const LoggedJob& job = restored != nullptr ? *restored : logged;
  auto others = lost_files_of(job, pushed, std::move(found.lost));
  return {.job = with_lost_files(host_, *database_, job, others), .left_alone = std::move(found.left_alone)};
}

void Restorer::forget_jobs_not_in(const Snapshot& snapshot) {
  std::erase_if(known_, [&](const auto& each) { return snapshot.attempts(each.second.job.run().name).empty(); });
}

}  // namespace runboard::clickhouse
