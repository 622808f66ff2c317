#include "push/comparison.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "push/ids.h"
#include "range_query.h"

namespace runboard::clickhouse {
namespace {

constexpr std::uint64_t kPointsPerFetch = 250'000;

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
  for (std::size_t index = 0; index < job.attempts.size(); ++index) {
    const Period period{.start = job.attempts[index].start_time, .last = job.attempts[index].last_time};
    for (const Series& series : job.series[index])
      tags[TagKey(series.plugin(), series.tag())].push_back({series, period});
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
  std::vector<Remainder> remainders{};
};

bool may_be_copy(const PushedTag& pushed) {
  return std::ranges::any_of(pushed, [](const StoredSeries& each) {
    return each.series->row.holds_scalars && each.series->row.precedence_at(0) > 0;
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

void fetch(const std::vector<Remainder*>& remainders, Database& database) {
  std::vector<Range> ranges;
  std::vector<Remainder*> owners;
  std::uint64_t waiting = 0;
  const auto flush = [&] {
    const auto fetched = fetch_ranges(database, ranges);
    for (std::size_t index = 0; index < fetched.size(); ++index)
      std::ranges::copy(fetched[index], std::back_inserter(owners[index]->file.points));
    ranges.clear();
    owners.clear();
    waiting = 0;
  };
  for (Remainder* remainder : remainders) {
    const SeriesRef series = listed_series_of(remainder->stored.series->row);
    const auto end = remainder->first + remainder->count;
    for (auto first = remainder->first; first < end; first += kPointsPerFetch) {
      ranges.push_back({series, remainder->list, first, std::min(kPointsPerFetch, end - first)});
      owners.push_back(remainder);
      waiting += ranges.back().count;
      if (waiting >= kPointsPerFetch) flush();
    }
  }
  flush();
}

// A follower needs the points of a deleted file in every round, so they are kept from one round to the next.
void fill_remainders(std::vector<TagPair>& pairs, PushedJob& pushed, Database& database) {
  const auto key_of = [](const Remainder& remainder) {
    const SeriesRow& row = remainder.stored.series->row;
    const auto checksums = as_binary(row.lists[remainder.list].checksums);
    return Hash(row.series_id).add(checksums).add(remainder.first).add(remainder.count).state();
  };
  auto known = std::exchange(pushed.fetched, {});
  std::vector<Remainder*> unknown;
  for (TagPair& pair : pairs) {
    for (Remainder& remainder : pair.remainders) {
      remainder.file.points = std::exchange(known[key_of(remainder)], {});
      if (remainder.file.points.empty()) unknown.push_back(&remainder);
    }
  }
  fetch(unknown, database);
  for (const TagPair& pair : pairs) {
    for (const Remainder& remainder : pair.remainders) pushed.fetched[key_of(remainder)] = remainder.file.points;
  }
}

void note_outcome(TagPair& pair, Comparison& result) {
  std::erase_if(pair.remainders, [](const Remainder& remainder) { return remainder.file.points.empty(); });
  if (!pair.comparison.has_new_points() && (!pair.remainders.empty() || pair.has_former_name)) {
    result.left_alone.insert({pair.pushed, pair.logged});
    return;
  }
  for (Remainder& remainder : pair.remainders)
    result.lost[remainder.stored.series->row.series_id].push_back(std::move(remainder.file));
}

// Each side has points that the other lacks. Without a shared time, only the folder can show that they are one job.
bool can_be_merged(const std::vector<TagPair>& pairs, std::size_t pushed_tags, bool is_from_same_folder) {
  if (std::ranges::any_of(pairs, [](const TagPair& pair) { return pair.comparison.shares_a_timed_point(); }))
    return true;
  const auto shared =
      std::ranges::count_if(pairs, [](const TagPair& pair) { return pair.comparison.shares_a_point(); });
  return is_from_same_folder && 2 * static_cast<std::size_t>(shared) > pushed_tags;
}

}  // namespace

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

Comparison compare(const LoggedJob& logged, PushedJob& pushed, Database& database) {
  const Period period{.start = logged.run().start_time, .last = logged.run().last_time};
  if (!period.widened().meets({.start = pushed.row.start_time, .last = pushed.row.last_time})) return {};
  const bool is_from_same_folder = logged.origin == pushed.row.origin;
  const auto in_logs = tags_of(logged);
  const auto in_database = tags_of(pushed);
  Comparison result;
  std::vector<TagPair> pairs;
  for (const auto& [key, tag] : in_database) {
    auto pair = pair_up(key, tag, in_logs);
    if (!pair) {
      result.left_alone.insert(key);
    } else if (pair->comparison.is_contradicted(is_from_same_folder)) {
      return {};
    } else {
      pairs.push_back(*std::move(pair));
    }
  }
  for (TagPair& pair : pairs) pair.remainders = pair.comparison.check_sums();
  fill_remainders(pairs, pushed, database);

  std::set<TagKey> without_news;
  for (TagPair& pair : pairs) {
    if (!pair.remainders.empty()) pair.comparison.settle(pair.remainders);
    if (!pair.comparison.has_new_points()) without_news.insert(pair.logged);
    note_outcome(pair, result);
  }
  result.is_ahead = without_news.size() < in_logs.size();
  if (in_logs.empty() || in_database.empty()) {
    result.is_same_job = is_from_same_folder;
  } else if (result.is_ahead && result.lacks_points()) {
    result.is_same_job = can_be_merged(pairs, in_database.size(), is_from_same_folder);
  } else {
    result.is_same_job =
        std::ranges::any_of(pairs, [](const TagPair& pair) { return pair.comparison.shares_a_point(); });
  }
  if (!result.is_same_job || result.lost.empty()) pushed.fetched.clear();
  return result;
}

}  // namespace runboard::clickhouse
