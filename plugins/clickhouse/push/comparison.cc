#include "push/comparison.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <vector>

#include "range_query.h"

namespace runboard::clickhouse {
namespace {

constexpr std::uint64_t kPointsPerFetch = 250'000;

// Of its attempts. They end with their last points, since an attempt's last_time may be when a file was copied.
std::vector<Period> periods_of(const PushedJob& job) {
  std::vector<Period> periods;
  periods.reserve(job.row.attempts.size());
  for (const AttemptTuple& each : job.row.attempts)
    periods.push_back({.start = each.start_time, .last = each.start_time});
  for (const auto& [id, series] : job.series) {
    if (series.row.is_removed || series.row.attempt - 1 >= periods.size()) continue;
    double& last = periods[series.row.attempt - 1].last;
    for (const List& list : series.row.lists) {
      for (const ListedPoint& point : list.landmarks) last = std::fmax(last, point.wall_time);
    }
  }
  return periods;
}

std::map<TagKey, PushedTag> tags_of(PushedJob& job) {
  std::map<TagKey, PushedTag> tags;
  const auto periods = periods_of(job);
  for (auto& [id, series] : job.series) {
    if (series.row.is_removed) continue;
    // The series of a new attempt are stored before the job's row tells of it.
    const Period period = series.row.attempt - 1 < periods.size() ? periods[series.row.attempt - 1] : Period();
    tags[{series.row.plugin, series.row.tag}].push_back({&series, period});
  }
  return tags;
}

std::map<TagKey, LoggedTag> tags_of(const LoggedJob& job) {
  std::map<TagKey, LoggedTag> tags;
  for (const LoggedAttempt& attempt : job.attempts) {
    const Period period{.start = attempt.about.start_time, .last = attempt.about.last_time};
    for (const Series& series : attempt.series)
      tags[TagKey(series.plugin(), series.tag())].push_back({&job, series, period});
  }
  return tags;
}

// A run that joins a job may have a word put before or after its tags.
bool may_be_renamed(const TagKey& before, const TagKey& after) {
  const auto& [plugin, tag] = before;
  return after.first == plugin && (after.second.starts_with(tag + '/') || after.second.ends_with('/' + tag));
}

struct TagPair {
  TagKey pushed;
  TagKey logged;
  TagComparison comparison;
  bool has_former_name = false;  // The logs are from before their run joined the job.
};

bool may_be_copy(const PushedTag& pushed) {
  return std::ranges::any_of(pushed, [](const StoredSeries& each) {
    const SeriesRow& row = each.series->row;
    return row.holds_scalars && !row.parts.empty() && row.parts.front().precedence > 0;
  });
}

// With the logged tag that has its points, which is usually that of the same name.
std::optional<TagPair> pair_up(const TagKey& key, const PushedTag& pushed, const std::map<TagKey, LoggedTag>& logged) {
  std::optional<TagPair> by_name;
  if (const auto own = logged.find(key); own != logged.end()) by_name = {key, key, {own->second, pushed}};
  if (by_name && by_name->comparison.begins_alike()) return by_name;
  for (const auto& [other_key, other] : logged) {
    if (!may_be_renamed(key, other_key) && !may_be_renamed(other_key, key)) continue;
    TagPair renamed{key, other_key, {other, pushed}, may_be_renamed(other_key, key)};
    if (renamed.comparison.begins_alike()) return renamed;
  }
  if (by_name || !may_be_copy(pushed)) return by_name;
  for (const auto& [other_key, other] : logged) {
    if (other_key.first != key.first) continue;
    TagPair copied{key, other_key, {other, pushed}};
    if (copied.comparison.is_superseded_by_copy()) return copied;
  }
  return std::nullopt;
}

// An event file's name and first time are its writer's own. The database may know it from before its first point.
bool shares_an_event_file(const LoggedJob& logged, const JobRow& pushed) {
  const auto is_pushed = [&](const LoggedFile& file) {
    return file.precedence == 0 && std::ranges::count(pushed.files, file.facts.id, &FileTuple::id) != 0;
  };
  return std::ranges::any_of(logged.attempts,
                             [&](const LoggedAttempt& each) { return std::ranges::any_of(each.files, is_pushed); });
}

// The tags of the two sides, in pairs.
class JobComparison {
 public:
  JobComparison(const LoggedJob& logged, PushedJob& pushed) : in_logs_(tags_of(logged)), in_database_(tags_of(pushed)) {
    for (const auto& [key, tag] : in_database_) {
      if (auto pair = pair_up(key, tag, in_logs_)) {
        pairs_.push_back(*std::move(pair));
      } else {
        std::ranges::move(TagComparison({}, tag).check_sums(), std::back_inserter(result_.lost));
      }
    }
  }

  [[nodiscard]] bool is_contradicted(bool is_from_same_folder) const {
    return std::ranges::any_of(
        pairs_, [&](const TagPair& pair) { return pair.comparison.is_contradicted(is_from_same_folder); });
  }

  // Call it once, and before those below.
  void find_lost_points(Database& database) {
    std::vector<Remainder> remainders;
    std::vector<std::size_t> ends;
    for (TagPair& pair : pairs_) {
      std::ranges::move(pair.comparison.check_sums(), std::back_inserter(remainders));
      ends.push_back(remainders.size());
    }
    fetch_points(remainders, database);
    std::set<TagKey> without_news;
    for (std::size_t index = 0, first = 0; index < pairs_.size(); first = ends[index++]) {
      TagPair& pair = pairs_[index];
      settle(pair, std::span(remainders).subspan(first, ends[index] - first));
      if (!pair.comparison.has_new_points()) without_news.insert(pair.logged);
    }
    result_.is_ahead = without_news.size() < in_logs_.size();
  }

  [[nodiscard]] bool shows_same_job(bool is_from_same_folder) const {
    if (in_logs_.empty() || in_database_.empty()) return is_from_same_folder;
    const auto sharing = std::ranges::count_if(pairs_, &TagComparison::shares_a_point, &TagPair::comparison);
    if (!result_.is_ahead || !result_.lacks_points()) return sharing > 0;
    // Each side has points that the other lacks. Without a shared time, only the folder can show that they are one job.
    return shares_a_timed_point() || (is_from_same_folder && 2 * sharing > std::ssize(in_database_));
  }

  [[nodiscard]] bool shares_a_timed_point() const {
    return std::ranges::any_of(pairs_, &TagComparison::shares_a_timed_point, &TagPair::comparison);
  }

  [[nodiscard]] Comparison as_same_job() && {
    result_.is_same_job = true;
    return std::move(result_);
  }

 private:
  void settle(TagPair& pair, std::span<Remainder> remainders) {
    if (!remainders.empty()) pair.comparison.settle(remainders);
    if (pair.has_former_name && !pair.comparison.has_new_points()) {
      result_.left_alone.insert({pair.pushed, pair.logged});
      return;
    }
    for (Remainder& remainder : remainders) {
      if (!remainder.points.empty()) result_.lost.push_back(std::move(remainder));
    }
  }

  std::map<TagKey, LoggedTag> in_logs_;
  std::map<TagKey, PushedTag> in_database_;
  std::vector<TagPair> pairs_;
  Comparison result_;
};

}  // namespace

Comparison compare(const LoggedJob& logged, PushedJob& pushed, Database& database) {
  const Period period{.start = logged.run().start_time, .last = logged.run().last_time};
  if (!period.widened().meets({.start = pushed.row.start_time, .last = pushed.row.last_time})) return {};
  const bool is_from_same_folder = logged.origin == pushed.row.origin;
  JobComparison comparison(logged, pushed);
  if (comparison.is_contradicted(is_from_same_folder)) return {};
  comparison.find_lost_points(database);
  if (!shares_an_event_file(logged, pushed.row) && !comparison.shows_same_job(is_from_same_folder)) return {};
  // The job's own folder may have news besides points, such as that the job has failed.
  const bool is_original = is_from_same_folder && logged.name == pushed.row.job && comparison.shares_a_timed_point();
  Comparison found = std::move(comparison).as_same_job();
  found.is_ahead = found.is_ahead || is_original;
  return found;
}

Comparison compare_points(const LoggedJob& logged, PushedJob& pushed, Database& database) {
  JobComparison comparison(logged, pushed);
  comparison.find_lost_points(database);
  return std::move(comparison).as_same_job();
}

void fetch_points(std::span<Remainder> remainders, Database& database) {
  std::vector<Range> ranges;
  std::vector<Remainder*> owners;
  std::uint64_t waiting = 0;
  const auto flush = [&] {
    const auto fetched = fetch_ranges(database, ranges);
    for (std::size_t index = 0; index < fetched.size(); ++index)
      std::ranges::copy(fetched[index], std::back_inserter(owners[index]->points));
    ranges.clear();
    owners.clear();
    waiting = 0;
  };
  for (Remainder& remainder : remainders) {
    if (!remainder.points.empty()) continue;
    const SeriesRef series = listed_series_of(remainder.stored.series->row);
    const auto end = remainder.first + remainder.count;
    for (auto first = remainder.first; first < end; first += kPointsPerFetch) {
      ranges.push_back({series, remainder.list, first, std::min(kPointsPerFetch, end - first)});
      owners.push_back(&remainder);
      waiting += ranges.back().count;
      if (waiting >= kPointsPerFetch) flush();
    }
  }
  flush();
}

}  // namespace runboard::clickhouse
