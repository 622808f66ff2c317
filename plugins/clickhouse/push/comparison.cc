#include "push/comparison.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "push/tag_comparison.h"
#include "range_query.h"

namespace runboard::clickhouse {
namespace {

constexpr std::uint64_t kPointsPerFetch = 250'000;

std::map<TagKey, PushedTag> tags_of(PushedJob& job) {
  std::map<TagKey, PushedTag> tags;
  for (auto& [id, series] : job.series) {
    if (!series.row.is_removed) tags[{series.row.plugin, series.row.tag}].push_back(&series);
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

// A run that joins a job may have a word put before or after its tags.
bool may_be_renamed(const TagKey& before, const TagKey& after) {
  const auto& [plugin, tag] = before;
  return after.first == plugin && (after.second.starts_with(tag + '/') || after.second.ends_with('/' + tag));
}

struct TagPair {
  TagKey pushed;
  TagKey logged;
  TagComparison comparison;
  std::vector<Remainder> remainders{};
};

// With the logged tag that has its points, which is usually that of the same name.
std::optional<TagPair> pair_up(const TagKey& key, const PushedTag& pushed, const std::map<TagKey, LoggedTag>& logged) {
  std::optional<TagPair> by_name;
  if (const auto own = logged.find(key); own != logged.end()) by_name = {key, key, {own->second, pushed}};
  if (by_name && by_name->comparison.begins_alike()) return by_name;
  for (const auto& [other_key, other] : logged) {
    if (!may_be_renamed(key, other_key) && !may_be_renamed(other_key, key)) continue;
    TagPair renamed{key, other_key, {other, pushed}};
    if (renamed.comparison.begins_alike()) return renamed;
  }
  return by_name;
}

const List& list_of(const Remainder& remainder) { return remainder.series->row.lists[remainder.list]; }

void fetch(const std::vector<Remainder*>& remainders, Database& database) {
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
  for (Remainder* remainder : remainders) {
    const SeriesRef series = listed_series_of(remainder->series->row);
    const auto end = list_of(*remainder).count;
    for (auto first = remainder->first; first < end; first += kPointsPerFetch) {
      ranges.push_back({series, remainder->list, first, std::min(kPointsPerFetch, end - first)});
      owners.push_back(remainder);
      waiting += ranges.back().count;
      if (waiting >= kPointsPerFetch) flush();
    }
  }
  flush();
}

// A follower needs the points of a deleted file in every round, so whole lists are kept from one round to the next.
void fill_remainders(std::vector<TagPair>& pairs, PushedJob& pushed, Database& database) {
  const auto key_of = [](const Remainder& remainder) {
    return std::pair(remainder.series->row.series_id, as_binary(list_of(remainder).checksums));
  };
  std::vector<Remainder*> whole;
  std::vector<Remainder*> unknown;
  for (TagPair& pair : pairs) {
    for (Remainder& remainder : pair.remainders) {
      if (remainder.first == 0) {
        whole.push_back(&remainder);
        remainder.points = std::exchange(pushed.fetched_lists[key_of(remainder)], {});
      }
      if (remainder.points.empty()) unknown.push_back(&remainder);
    }
  }
  pushed.fetched_lists.clear();
  fetch(unknown, database);
  for (const Remainder* remainder : whole) pushed.fetched_lists[key_of(*remainder)] = remainder->points;
}

void note_outcome(TagPair& pair, Comparison& result) {
  std::erase_if(pair.remainders, [](const Remainder& remainder) { return remainder.points.empty(); });
  const bool has_former_name = may_be_renamed(pair.logged, pair.pushed);
  if (!pair.comparison.has_new_points() && (!pair.remainders.empty() || has_former_name)) {
    result.left_alone.insert({pair.pushed, pair.logged});
    return;
  }
  for (Remainder& remainder : pair.remainders)
    result.lost[remainder.series->row.series_id].push_back(std::move(remainder.points));
}

bool are_of_other_times(const Run& logged, const JobRow& pushed) {
  return has_times(logged.start_time) && has_times(pushed.start_time) &&
         (logged.start_time > pushed.last_time || pushed.start_time > logged.last_time);
}

}  // namespace

Comparison compare(const LoggedJob& logged, PushedJob& pushed, Database& database) {
  if (are_of_other_times(logged.run(), pushed.row)) return {};
  const auto in_logs = tags_of(logged);
  const auto in_database = tags_of(pushed);
  Comparison result;
  std::vector<TagPair> pairs;
  for (const auto& [key, tag] : in_database) {
    auto pair = pair_up(key, tag, in_logs);
    if (!pair) {
      result.left_alone.insert(key);
    } else if (pair->comparison.is_contradicted(has_times(logged.run().start_time))) {
      return {};
    } else {
      pairs.push_back(*std::move(pair));
    }
  }
  for (TagPair& pair : pairs) pair.remainders = pair.comparison.check_sums();
  fill_remainders(pairs, pushed, database);

  bool shares_a_point = false;
  bool shares_a_timed_point = false;
  std::set<TagKey> without_news;
  for (TagPair& pair : pairs) {
    if (!pair.remainders.empty()) pair.comparison.settle(pair.remainders);
    shares_a_point = shares_a_point || pair.comparison.shares_a_point();
    shares_a_timed_point = shares_a_timed_point || pair.comparison.shares_a_timed_point();
    if (!pair.comparison.has_new_points()) without_news.insert(pair.logged);
    note_outcome(pair, result);
  }
  result.is_ahead = without_news.size() < in_logs.size();
  if (in_logs.empty() || in_database.empty()) {
    result.is_same_job = logged.origin == pushed.row.origin;
  } else {
    result.is_same_job = result.is_ahead && result.lacks_points() ? shares_a_timed_point : shares_a_point;
  }
  if (!result.is_same_job || result.lost.empty()) pushed.fetched_lists.clear();
  return result;
}

}  // namespace runboard::clickhouse
