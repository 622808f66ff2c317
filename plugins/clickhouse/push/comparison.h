// Tells whether a job in the logs is one that the database has, and what the logs lack of it.
//
// A name is not enough: two machines may both have a folder "version_0", and a folder may be emptied and used again.
// So the points decide. Two are the same job if one side has all the points of the other. If each has points of its
// own, they must share an event file or a point with its time, or else their folder and most tags' points, and must not
// have logged different points for a step at the same time. What only the database has is always kept, so a push never
// costs a point that was pushed before.
//
// resumption.h has the one case in which two that share nothing are the same job.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "push/logged_job.h"
#include "push/tag_comparison.h"

namespace runboard::clickhouse {

struct PushedJob {
  JobRow row;
  std::map<std::uint64_t, PushedSeries> series{};
};

using TagKey = std::pair<std::string, std::string>;  // With its plugin first.

struct Comparison {
  [[nodiscard]] bool lacks_points() const { return !left_alone.empty() || !lost.empty(); }
  [[nodiscard]] bool has_all_pushed() const { return is_same_job && !lacks_points(); }
  [[nodiscard]] bool is_older_copy() const { return is_same_job && lacks_points() && !is_ahead; }

  bool is_same_job = false;
  bool is_ahead = false;  // The logs have points that the database lacks, or are the ones that it was pushed from.
  std::set<TagKey> left_alone{};  // The logs have these under a former name, with nothing to add.
  std::vector<Remainder> lost{};  // Those of a tag that the logs lack altogether are not fetched yet.
};

// These two ask the database only for points that the checksums do not show to be in the logs.
[[nodiscard]] Comparison compare(const LoggedJob& logged, PushedJob& pushed, Database& database);
// For two that are known to be the same job.
[[nodiscard]] Comparison compare_points(const LoggedJob& logged, PushedJob& pushed, Database& database);

// Fills in the points of those that have none.
void fetch_points(std::span<Remainder> remainders, Database& database);

}  // namespace runboard::clickhouse
