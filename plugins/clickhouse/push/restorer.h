// Makes a job whole again with the points that only the database has, so that the host's own rule finds its attempts
// and restarts. The result is then sent like any job's logs.
//
// It takes two steps. Whole files with times come first, and are kept from one round to the next. Only with those
// does the host know again which points of a lesser format were copies. What the job still lacks after that is little,
// and the logs may yet gain it, so it is fetched in every round.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "push/comparison.h"

namespace runboard::clickhouse {

struct Restoration {
  std::optional<LoggedJob> job;  // Nothing if the logs lack nothing.
  std::set<TagKey> left_alone;   // See Comparison.
};

class Restorer {
 public:
  Restorer(Host host, Database& database) : host_(host), database_(&database) {}

  // Whether it has the lost files of this job from an earlier round, in which the logs had the same files as now.
  [[nodiscard]] bool knows(const LoggedJob& logged, const PushedJob& pushed) const;
  // `found` compares the two. It may be empty if it knows() them.
  [[nodiscard]] Restoration restore(const LoggedJob& logged, PushedJob& pushed, Comparison found);

  void forget_jobs_not_in(const Snapshot& snapshot);
  void forget_all() { known_.clear(); }

 private:
  struct Known {
    std::multiset<std::uint64_t> logged_files;
    LoggedJob job;
  };

  // The first step. It takes the points of the whole files out of `lost`. Null if there are no such files.
  [[nodiscard]] const LoggedJob* with_whole_files(const LoggedJob& logged, const PushedJob& pushed,
                                                  std::vector<Remainder>& lost);

  Host host_;
  Database* database_;
  std::map<std::uint64_t, Known> known_;  // By the database's id.
};

}  // namespace runboard::clickhouse
