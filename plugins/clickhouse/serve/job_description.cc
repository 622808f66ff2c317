#include "serve/job_description.h"

namespace runboard::clickhouse {

JobDescription::JobDescription(std::string_view name, const JobRow& job, std::span<const SeriesRow> series)
    : name_(name), of_attempts_(job.attempts.size()) {
  for (const SeriesRow& row : series) of_attempts_.at(row.attempt - 1).series.push_back(describe(row));
  for (std::size_t index = 0; index < job.attempts.size(); ++index) {
    const AttemptTuple& attempt = job.attempts[index];
    AttemptArrays& arrays = of_attempts_[index];
    for (const auto& [key, value] : attempt.attributes) arrays.attributes.push_back({str(key), str(value)});
    for (const ResumeTuple& resume : attempt.resumes)
      arrays.resumes.push_back({str(resume.plugin), str(resume.tag), resume.step, resume.wall_time});
    attempts_.push_back({.start_time = attempt.start_time,
                         .last_time = attempt.last_time,
                         .attributes = arrays.attributes.data(),
                         .attribute_count = arrays.attributes.size(),
                         .resumes = arrays.resumes.data(),
                         .resume_count = arrays.resumes.size(),
                         .series = arrays.series.data(),
                         .series_count = arrays.series.size()});
  }
  for (const DamageTuple& each : job.damage)
    damage_.push_back({str(each.file), str(each.reason), each.offset, each.length});
}

runboard_on_demand_job JobDescription::plain() const {
  return {.name = str(name_),
          .attempts = attempts_.data(),
          .attempt_count = attempts_.size(),
          .damage = damage_.data(),
          .damage_count = damage_.size()};
}

runboard_on_demand_series JobDescription::describe(const SeriesRow& row) {
  SeriesArrays& arrays = of_series_.emplace_back();
  for (const std::string& content : row.contents) arrays.contents.push_back(str(content));
  for (const List& file : std::span(row.lists).subspan(kFirstFileList)) arrays.file_counts.push_back(file.count);
  if (arrays.file_counts.empty()) arrays.file_counts.push_back(row.lists[kMainList].count);
  for (const Rewrite& each : row.rewrites) arrays.rewrites.push_back({each.revision, each.first});
  for (const RestartTuple& each : row.restarts)
    arrays.restarts.push_back({each.step, each.wall_time, each.first, each.count, 0});
  return {.id = row.series_id,
          .revision = row.revision,
          .plugin = str(row.plugin),
          .tag = str(row.tag),
          .chart = str(row.chart),
          .plugin_content = str(row.plugin_content),
          .display_name = str(row.display_name),
          .description = str(row.description),
          .contents = arrays.contents.data(),
          .content_count = arrays.contents.size(),
          .file_counts = arrays.file_counts.data(),
          .file_count = arrays.file_counts.size(),
          .rewrites = arrays.rewrites.data(),
          .rewrite_count = arrays.rewrites.size(),
          .history = {.current_count = row.lists[kMainList].count,
                      .restarts = arrays.restarts.data(),
                      .restart_count = arrays.restarts.size()},
          .census = {.repeated_count = row.lists[kRepeatedList].count,
                     .superseded_count = row.lists[kSupersededList].count,
                     .goes_by_order = row.goes_by_order ? 1 : 0},
          .kind = row.holds_scalars ? RUNBOARD_SCALARS : RUNBOARD_TENSORS};
}

}  // namespace runboard::clickhouse
