// A job's rows in the form that the host takes. It points into the rows.
#pragma once

#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "rows.h"

namespace runboard::clickhouse {

class JobDescription {
 public:
  // Each series must be sound, and of one of the job's attempts.
  JobDescription(std::string_view name, const JobRow& job, std::span<const SeriesRow> series);
  JobDescription(const JobDescription&) = delete;
  JobDescription& operator=(const JobDescription&) = delete;
  ~JobDescription() = default;

  [[nodiscard]] runboard_on_demand_job plain() const;

 private:
  struct SeriesArrays {
    std::vector<runboard_str> contents;
    std::vector<std::uint64_t> file_counts;
    std::vector<runboard_rewrite> rewrites;
    std::vector<runboard_restart> restarts;
  };

  struct AttemptArrays {
    std::vector<runboard_pair> attributes;
    std::vector<runboard_resume> resumes;
    std::vector<runboard_on_demand_series> series;
  };

  [[nodiscard]] runboard_on_demand_series describe(const SeriesRow& row);

  std::string_view name_;
  std::deque<SeriesArrays> of_series_;
  std::vector<AttemptArrays> of_attempts_;
  std::vector<runboard_on_demand_attempt> attempts_;
  std::vector<runboard_damage> damage_;
};

}  // namespace runboard::clickhouse
