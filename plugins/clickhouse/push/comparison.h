// Tells whether a job in the logs is one that the database has.
//
// A name is not enough: two machines may both have a folder "version_0", a folder may be emptied and used again, and a
// job may be copied and go on in two places. So the points decide. Two are the same job if, for each tag, one side has
// all the points of the other. Only then is anything replaced, so a push never costs a point that was pushed before.
//
// A tag is judged by its count, and by a sample: the landmarks of the database's lists, and the last points of the
// logs.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "push/logged_job.h"
#include "push/series_sender.h"

namespace runboard::clickhouse {

struct PushedJob {
  JobRow row;
  std::map<std::uint64_t, PushedSeries> series{};
};

using TagKey = std::pair<std::string, std::string>;  // With its plugin first.

struct Comparison {
  [[nodiscard]] bool has_all_pushed() const { return is_same_job && behind.empty(); }
  [[nodiscard]] bool is_older_copy() const { return is_same_job && !behind.empty() && !is_ahead; }

  bool is_same_job = false;
  bool is_ahead = false;      // The logs have more of some tag.
  std::set<TagKey> behind{};  // The database has more of these.
};

// It asks the database only if the logs lack some of its points.
[[nodiscard]] Comparison compare(const LoggedJob& logged, const PushedJob& pushed, Database& database);

}  // namespace runboard::clickhouse
