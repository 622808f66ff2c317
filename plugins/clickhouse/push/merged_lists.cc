#include "push/merged_lists.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "runboard/detail/copy_rule.h"

namespace runboard::clickhouse {
namespace {

// What has no time counts as written first.
double sortable(double wall_time) { return std::isnan(wall_time) ? -HUGE_VAL : wall_time; }

// A point at the restart's own step may be that of the checkpoint, so it keeps the verdict that it has.
bool abandons(const RestartTuple& restart, const ListedPoint& point) {
  if (sortable(point.wall_time) >= sortable(restart.wall_time)) return false;
  return point.step > restart.step || (point.step == restart.step && point.role == kSupersededList);
}

// Their values, by step.
std::multimap<std::int64_t, double> points_of_better_formats(const LostPoints& lost, std::int32_t precedence) {
  std::multimap<std::int64_t, double> points;
  for (const LostFile& file : lost) {
    if (file.precedence >= precedence) continue;
    for (const ListedPoint& point : file.points) points.emplace(point.step, point.value);
  }
  return points;
}

}  // namespace

MergedLists::MergedLists(const Series* series, const SeriesRow& stored, const LostPoints& lost)
    : restarts_(stored.restarts) {
  for (const LostFile& file : lost) {
    files_.push_back({.precedence = file.precedence});
    for (const ListedPoint& point : file.points) files_.back().entries.push_back({.point = point});
  }
  if (series != nullptr) add_logged(*series, stored.series_id, lost);
  std::erase_if(files_, [](const File& file) { return file.entries.empty(); });
  std::ranges::stable_sort(files_, {}, [](const File& file) {
    return std::pair(file.precedence, sortable(file.entries.front().point.wall_time));
  });
  for (File& file : files_) {
    auto& list = lists_.emplace_back();
    for (Entry& entry : file.entries) list.push_back(&entry);
  }
  sort_by_step(take_abandoned());
  for (const auto& list : lists_) counts_.push_back(list.size());
}

void MergedLists::add_logged(const Series& series, std::uint64_t series_id, const LostPoints& lost) {
  std::uint64_t first = 0;
  for (const SeriesFile& file : series.files()) {
    const auto better = points_of_better_formats(lost, file.precedence);
    files_.push_back({.precedence = file.precedence});
    const auto take = [&](const Point& point, Points role) {
      const auto [original, end] = better.equal_range(point.step);
      const auto is_original = [&](const auto& each) { return detail::is_about_equal(each.second, point.value); };
      if (std::any_of(original, end, is_original)) return;
      files_.back().entries.push_back({.point = as_listed(series, series_id, point, role), .logged_item = point.item});
    };
    series.for_each_with_role(take, first, file.count);
    first += file.count;
  }
  for (const Restart& each : series.restarts()) restarts_.push_back({.step = each.step, .wall_time = each.wall_time});
}

// Returns the other points. A restart that both sides know of abandons nothing the second time, and is dropped.
std::vector<MergedLists::Entry*> MergedLists::take_abandoned() {
  std::vector<Entry*> remaining;
  for (const auto& file : std::span(lists_).subspan(kFirstFileList))
    remaining.insert(remaining.end(), file.begin(), file.end());
  std::ranges::stable_sort(
      remaining, {}, [](const Entry* entry) { return std::pair(entry->point.step, sortable(entry->point.wall_time)); });
  std::ranges::stable_sort(restarts_, {}, [](const RestartTuple& restart) { return sortable(restart.wall_time); });
  auto& abandoned = lists_[kSupersededList];
  for (RestartTuple& restart : restarts_) {
    const auto taken =
        std::ranges::stable_partition(remaining, [&](const Entry* entry) { return !abandons(restart, entry->point); });
    restart.first = abandoned.size();
    restart.count = taken.size();
    abandoned.insert(abandoned.end(), taken.begin(), taken.end());
    remaining.erase(taken.begin(), taken.end());
  }
  std::erase_if(restarts_, [](const RestartTuple& restart) { return restart.count == 0; });
  for (Entry* entry : abandoned) entry->point.role = kSupersededList;
  return remaining;
}

void MergedLists::sort_by_step(std::vector<Entry*> remaining) {
  for (std::size_t index = 0; index < remaining.size(); ++index) {
    ListedPoint& point = remaining[index]->point;
    const bool is_last = index + 1 == remaining.size() || remaining[index + 1]->point.step != point.step;
    point.role = is_last ? kMainList : kRepeatedList;
    lists_[point.role].push_back(remaining[index]);
  }
}

std::vector<SeriesFile> MergedLists::files() const {
  std::vector<SeriesFile> files;
  files.reserve(files_.size());
  for (const File& file : files_) files.push_back({.count = file.entries.size(), .precedence = file.precedence});
  return files;
}

void MergedLists::for_each(std::uint32_t list, std::uint64_t first, std::uint64_t end, const Visit& visit) const {
  for (auto position = first; position < end; ++position) {
    const Entry& entry = *lists_[list][position];
    ListedPoint listed = entry.point;
    listed.position = position;
    Point logged = listed.point();
    logged.item = entry.logged_item.value_or(0);
    visit(listed, entry.logged_item ? &logged : nullptr);
  }
}

}  // namespace runboard::clickhouse
