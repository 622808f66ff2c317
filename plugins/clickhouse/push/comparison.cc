#include "push/comparison.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

namespace runboard::clickhouse {
namespace {

constexpr std::size_t kMostTagsLookedUp = 1000;

// A point, as two formats agree on it. One may have no times, and fewer digits.
using Sample = std::pair<std::int64_t, std::uint32_t>;

Sample sample_of(std::int64_t step, double value) {
  return {step, std::isnan(value) ? UINT32_MAX : std::bit_cast<std::uint32_t>(static_cast<float>(value))};
}

// One tag over all attempts, since a later look at the logs may divide them differently.
struct PushedTag {
  std::vector<const PushedSeries*> series;
  std::set<Sample> samples;
  std::uint64_t count = 0;
};

using LoggedTag = std::vector<Series>;

std::map<TagKey, PushedTag> tags_of(const PushedJob& job) {
  std::map<TagKey, PushedTag> tags;
  for (const auto& [id, series] : job.series) {
    if (series.row.is_removed) continue;
    PushedTag& tag = tags[{series.row.plugin, series.row.tag}];
    tag.series.push_back(&series);
    for (const List& list : std::span(series.row.lists).first(kFirstFileList)) {
      tag.count += list.count;
      for (const ListedPoint& point : list.landmarks) tag.samples.insert(sample_of(point.step, point.value));
    }
  }
  return tags;
}

std::map<TagKey, LoggedTag> tags_of(const LoggedJob& job) {
  std::map<TagKey, LoggedTag> tags;
  for (const auto& of_attempt : job.series) {
    for (const Series& series : of_attempt) tags[TagKey(series.plugin(), series.tag())].push_back(series);
  }
  return tags;
}

std::uint64_t count_of(const LoggedTag& tag) {
  std::uint64_t count = 0;
  for (const Series& series : tag) count += series.total_count();
  return count;
}

bool has_only_grown(const LoggedTag& logged, const PushedTag& pushed) {
  return std::ranges::is_permutation(logged, pushed.series, {}, &Series::epoch, &PushedSeries::epoch);
}

bool has_all_of(const LoggedTag& logged, const PushedTag& pushed) {
  if (pushed.samples.empty() || has_only_grown(logged, pushed)) return true;
  auto missing = pushed.samples;
  const auto last_step = missing.rbegin()->first;
  std::uint64_t count = 0;  // Without the new points, which would make up for some that are gone.
  for (const Series& series : logged) {
    count += series.total_count() - (last_step == INT64_MAX ? 0 : series.size() - series.seek(last_step + 1));
    std::erase_if(missing, [&](const Sample& sample) {
      const auto point = series.at_step(sample.first);
      return point && sample_of(point->step, point->value) == sample;
    });
  }
  for (const Series& series : logged) {
    for (const Points role : {Points::kSuperseded, Points::kRepeated}) {
      if (!missing.empty())
        series.for_each({.points = role},
                        [&](const Point& point) { missing.erase(sample_of(point.step, point.value)); });
    }
  }
  return missing.empty() && count >= pushed.count;
}

// A run that joins a job may have a word put before or after its tags.
bool may_be_renamed(const TagKey& before, const TagKey& after) {
  const auto& [plugin, tag] = before;
  return after.first == plugin && (after.second.starts_with(tag + '/') || after.second.ends_with('/' + tag));
}

bool has_under_another_name(const std::map<TagKey, LoggedTag>& logged, const TagKey& key, const PushedTag& pushed) {
  return std::ranges::any_of(
      logged, [&](const auto& other) { return may_be_renamed(key, other.first) && has_all_of(other.second, pushed); });
}

struct StoredSample {
  static void fields(auto& self, const auto& visit) {
    visit("series_id", self.series_id);
    visit("step", self.step);
    visit("value", self.value);
  }

  std::uint64_t series_id = 0;
  std::int64_t step = 0;
  double value = 0;
};

// Whether the database has the last point that each of these tags has in the logs.
bool has_last_points(Database& database, std::uint64_t job_id,
                     std::span<const std::pair<const LoggedTag*, const PushedTag*>> tags) {
  if (tags.empty()) return true;
  std::map<std::uint64_t, const PushedTag*> tag_of_series;
  std::set<std::pair<const PushedTag*, Sample>> missing;
  std::string steps;
  for (const auto& [logged, pushed] : tags.first(std::min(tags.size(), kMostTagsLookedUp))) {
    for (const PushedSeries* series : pushed->series) tag_of_series[series->row.series_id] = pushed;
    const Point last = logged->back().at(logged->back().total_count() - 1, Points::kWritten);
    missing.emplace(pushed, sample_of(last.step, last.value));
    append_to_list(steps, std::to_string(last.step));
  }
  const auto from = database.table(PointRow::kTable) + " FINAL WHERE job_id IN (" + std::to_string(job_id) +
                    ") AND step IN (" + steps + ')';
  for (const StoredSample& row : database.select<StoredSample>(from, Database::kForPoints))
    missing.erase({tag_of_series[row.series_id], sample_of(row.step, row.value)});
  return missing.empty();
}

// Whether the logs are from before their run joined the pushed job, which has renamed all of its tags.
bool is_former_part(const std::map<TagKey, LoggedTag>& logged, const std::map<TagKey, PushedTag>& pushed,
                    std::uint64_t job_id, Database& database) {
  std::vector<std::pair<const LoggedTag*, const PushedTag*>> pairs;
  for (const auto& own : logged) {
    const auto renamed =
        std::ranges::find_if(pushed, [&](const auto& each) { return may_be_renamed(own.first, each.first); });
    if (renamed == pushed.end()) return false;
    pairs.emplace_back(&own.second, &renamed->second);
  }
  return !pairs.empty() && has_last_points(database, job_id, pairs);
}

bool has_times(double start_time) { return std::isfinite(start_time); }

bool are_of_other_times(const Run& logged, const JobRow& pushed) {
  return has_times(logged.start_time) && has_times(pushed.start_time) &&
         (logged.start_time > pushed.last_time || pushed.start_time > logged.last_time);
}

}  // namespace

Comparison compare(const LoggedJob& logged, const PushedJob& pushed, Database& database) {
  if (are_of_other_times(logged.run(), pushed.row)) return {};
  const auto in_logs = tags_of(logged);
  const auto in_database = tags_of(pushed);
  Comparison result{.is_same_job = logged.origin == pushed.row.origin && (in_logs.empty() || in_database.empty())};
  std::vector<std::pair<const LoggedTag*, const PushedTag*>> shorter;
  for (const auto& [key, tag] : in_database) {
    const auto own = in_logs.find(key);
    const bool is_logged = own != in_logs.end();
    if ((is_logged && has_all_of(own->second, tag)) || has_under_another_name(in_logs, key, tag)) {
      result.is_same_job = true;
      continue;
    }
    result.behind.insert(key);
    if (!is_logged) continue;
    if (count_of(own->second) >= tag.count) return {};
    shorter.emplace_back(&own->second, &tag);
    result.is_same_job = true;
  }
  if (!result.is_same_job && is_former_part(in_logs, in_database, pushed.row.job_id, database))
    return {.is_same_job = true, .behind = std::move(result.behind)};
  result.is_ahead = std::ranges::any_of(in_logs, [&](const auto& each) {
    const auto stored = in_database.find(each.first);
    return stored == in_database.end() || count_of(each.second) > stored->second.count;
  });
  if (result.behind.empty() || !result.is_same_job) return result;
  // Logs without times may share a tag such as "epoch" by chance. And attempts are stored by their numbers.
  const bool can_be_merged = has_times(logged.run().start_time) && logged.attempts.size() == pushed.row.attempts.size();
  if ((result.is_ahead && !can_be_merged) || !has_last_points(database, pushed.row.job_id, shorter)) return {};
  return result;
}

}  // namespace runboard::clickhouse
