#include "push/tag_comparison.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <tuple>

#include "push/list_summary.h"

namespace runboard::clickhouse {
namespace {

// A point, with its value as a float: another format of the same job may have fewer digits.
struct PointKey {
  explicit PointKey(const Point& point)
      : step(point.step),
        value(std::isnan(point.value) ? UINT32_MAX : std::bit_cast<std::uint32_t>(static_cast<float>(point.value))),
        time(std::bit_cast<std::uint64_t>(point.wall_time)) {}

  auto operator<=>(const PointKey&) const = default;
  [[nodiscard]] bool has_value_of(const PointKey& other) const { return step == other.step && value == other.value; }

  std::int64_t step;
  std::uint32_t value;
  std::uint64_t time;
};

// These two return whether there was such a point.
bool take_same(std::multiset<PointKey>& points, const PointKey& key) { return !points.extract(key).empty(); }

bool take_at_any_time(std::multiset<PointKey>& points, PointKey key) {
  key.time = 0;
  const auto found = points.lower_bound(key);
  if (found == points.end() || !found->has_value_of(key)) return false;
  points.erase(found);
  return true;
}

}  // namespace

TagComparison::TagComparison(const LoggedTag& logged, const PushedTag& pushed)
    : logged_(&logged),
      has_only_grown_(std::ranges::is_permutation(logged, pushed, {}, &Series::epoch, &PushedSeries::epoch)) {
  for (const Series& series : logged) logged_count_ += series.total_count();
  for (PushedSeries* series : pushed) {
    const auto& lists = series->row.lists;
    if (lists.size() == kFirstFileList) lists_.push_back({.series = series, .list = kMainList});
    for (std::uint32_t list = kFirstFileList; list < lists.size(); ++list)
      lists_.push_back({.series = series, .list = list});
  }
  std::erase_if(lists_, [](const WrittenList& list) { return list.about().count == 0; });
  if (!has_only_grown_) match_files();
}

void TagComparison::match_files() {
  std::multimap<PointKey, std::size_t> by_first_point;
  for (const Series& series : *logged_) {
    std::uint64_t first = 0;
    for (const auto count : series.file_counts()) {
      if (count == 0) continue;
      by_first_point.emplace(series.at(first, Points::kWritten), files_.size());
      files_.push_back({.series = &series, .first = first, .count = count});
      first += count;
    }
  }
  for (WrittenList& list : lists_) {
    const auto match = by_first_point.extract(PointKey(list.about().landmarks.front().point()));
    if (match) list.file = match.mapped();
  }
}

bool TagComparison::begins_alike() const {
  return has_only_grown_ || std::ranges::any_of(lists_, [](const WrittenList& list) { return list.file.has_value(); });
}

bool TagComparison::is_contradicted(bool has_times) const {
  if (has_only_grown_) return false;
  // Without times, one attempt cannot be told from another.
  if (!has_times && (lists_.size() > 1 || logged_->size() > 1)) return false;
  for (const WrittenList& list : lists_) {
    const auto& landmarks = list.about().landmarks;
    for (const ListedPoint& landmark : landmarks) {
      for (const Point& rival : rivals_of(list, landmark)) {
        const bool is_concurrent =
            rival.wall_time >= landmarks.front().wall_time && rival.wall_time <= landmarks.back().wall_time;
        if ((is_concurrent || !has_times) && !PointKey(rival).has_value_of(PointKey(landmark.point()))) return true;
      }
    }
  }
  return false;
}

// The logged points that stand where the landmark does.
std::vector<Point> TagComparison::rivals_of(const WrittenList& list, const ListedPoint& landmark) const {
  if (list.file) {
    const File& file = files_[*list.file];
    auto at_position =
        file.series->points({.points = Points::kWritten, .first = file.first + landmark.position, .count = 1});
    if (!at_position.empty() && at_position.front().step == landmark.step && file.series->repeated_count() == 0)
      return at_position;
  }
  // Among the files of one job, ranks and resumes give a step several values.
  if (begins_alike() && list.list != kMainList) return {};
  std::vector<Point> at_step;
  for (const Series& series : *logged_) {
    const auto point = series.at_step(landmark.step);
    if (point && (series.repeated_count() == 0 || !begins_alike())) at_step.push_back(*point);
  }
  return at_step;
}

std::vector<Remainder> TagComparison::check_sums() {
  std::vector<Remainder> remainders;
  for (const WrittenList& list : lists_) {
    const List& stored = list.about();
    std::uint64_t vouched = has_only_grown_ ? stored.count : 0;
    if (list.file) vouched = vouch_for(list, *list.file);
    shared_count_ += vouched;
    if (vouched > 0 && std::isfinite(stored.landmarks.front().wall_time)) shares_a_timed_point_ = true;
    if (vouched < stored.count) remainders.push_back({.series = list.series, .list = list.list, .first = vouched});
  }
  return remainders;
}

// A main line that stands for all that was written may go on through the next files.
std::uint64_t TagComparison::vouch_for(const WrittenList& list, std::size_t file) {
  const Series& series = *files_[file].series;
  const auto start = files_[file].first;
  const auto add_points = [&](Hash& hash, std::uint64_t first, std::uint64_t end) {
    const auto add = [&](const Point& point, Points role) {
      add_to_checksum(hash, as_listed(series, list.series->row.series_id, point, role));
    };
    series.for_each_with_role(add, start + first, end - first);
  };
  const auto vouched = count_shared(list.about(), series.total_count() - start, add_points);
  for (auto left = vouched; left > 0; ++file) {
    files_[file].vouched = std::min(left, files_[file].count);
    left -= files_[file].vouched;
  }
  return vouched;
}

void TagComparison::settle(std::span<Remainder> remainders) {
  std::int64_t lowest = INT64_MAX;
  std::int64_t highest = INT64_MIN;
  for (const Remainder& remainder : remainders) {
    const auto [least, most] = std::ranges::minmax(remainder.points, {}, &ListedPoint::step);
    lowest = std::min(lowest, least.step);
    highest = std::max(highest, most.step);
  }
  std::multiset<PointKey> unmatched;
  for (const File& file : files_) {
    const auto take = [&](const Point& point) {
      if (point.step >= lowest && point.step <= highest) unmatched.emplace(point);
    };
    file.series->for_each(
        {.points = Points::kWritten, .first = file.first + file.vouched, .count = file.count - file.vouched}, take);
  }
  for (Remainder& remainder : remainders) {
    shared_count_ += std::erase_if(remainder.points, [&](const ListedPoint& point) {
      const bool is_logged = take_same(unmatched, PointKey(point.point()));
      if (is_logged && std::isfinite(point.wall_time)) shares_a_timed_point_ = true;
      return is_logged;
    });
  }
  // A better format may have caught up, and taken the place of a copy that had other times.
  for (Remainder& remainder : remainders) {
    if (!remainder.series->row.holds_scalars) continue;
    shared_count_ += std::erase_if(remainder.points, [&](const ListedPoint& point) {
      return take_at_any_time(unmatched, PointKey(point.point()));
    });
  }
}

}  // namespace runboard::clickhouse
