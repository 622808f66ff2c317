#include "push/tag_comparison.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "push/list_summary.h"
#include "runboard/detail/copy_rule.h"

namespace runboard::clickhouse {

// By its bits, so that NaN equals NaN.
struct PointKey {
  explicit PointKey(const Point& point)
      : step(point.step),
        value(std::bit_cast<std::uint64_t>(point.value)),
        time(std::bit_cast<std::uint64_t>(point.wall_time)) {}

  auto operator<=>(const PointKey&) const = default;

  std::int64_t step;
  std::uint64_t value;
  std::uint64_t time;
};

bool Period::has_times() const { return std::isfinite(start); }

bool Period::meets(const Period& other) const {
  if (!has_times() || !other.has_times()) return true;
  return start <= other.last && other.start <= last;
}

// The logged points for which the database has shown no counterpart yet. Each is taken once.
class TagComparison::Unmatched {
 public:
  void add(const Point& point, const File& file) { points_.emplace(point, &file); }

  // These two return whether there was such a point.
  bool take_same(const ListedPoint& point, const Period& attempt) {
    const auto [first, end] = points_.equal_range(PointKey(point.point()));
    return take(first, end, [&](const auto& each) {
      return std::isfinite(point.wall_time) || each.second->logged->attempt.meets(attempt);
    });
  }

  bool take_copy(const ListedPoint& point, const Period& attempt, const auto& is_of_format) {
    const Period period = std::isfinite(point.wall_time) ? attempt.widened() : attempt;
    PointKey key(point.point());
    key.value = key.time = 0;
    const auto first = points_.lower_bound(key);
    key.value = key.time = UINT64_MAX;
    return take(first, points_.upper_bound(key), [&](const auto& each) {
      const auto& [logged, file] = each;
      return is_of_format(file->precedence) && file->logged->attempt.meets(period) &&
             detail::is_about_equal(std::bit_cast<double>(logged.value), point.value);
    });
  }

 private:
  using Points = std::multimap<PointKey, const File*>;

  bool take(Points::iterator first, Points::iterator end, const auto& fits) {
    const auto found = std::find_if(first, end, fits);
    if (found == end) return false;
    points_.erase(found);
    return true;
  }

  Points points_;
};

TagComparison::TagComparison(const LoggedTag& logged, const PushedTag& pushed)
    : logged_(&logged),
      has_only_grown_(std::ranges::is_permutation(
          logged, pushed, {}, [](const LoggedSeries& each) { return each.series.epoch(); },
          [](const StoredSeries& each) { return each.series->epoch; })) {
  for (const LoggedSeries& each : logged) logged_count_ += each.series.total_count();
  for (const StoredSeries& stored : pushed) {
    const SeriesRow& row = stored.series->row;
    if (row.lists.size() == kFirstFileList) lists_.push_back({stored, kMainList, row.parts});
    for (std::uint32_t list = kFirstFileList; list < row.lists.size(); ++list)
      lists_.push_back({stored, list, std::span(row.parts).subspan(list - kFirstFileList, 1)});
  }
  std::erase_if(lists_, [](const WrittenList& list) { return list.about().count == 0; });
  if (!has_only_grown_) match_files();
}

void TagComparison::match_files() {
  std::multimap<PointKey, std::size_t> by_first_point;
  for (const LoggedSeries& logged : *logged_) {
    std::uint64_t first = 0;
    for (const SeriesFile& file : logged.series.files()) {
      if (file.count == 0) continue;
      by_first_point.emplace(logged.series.at(first, Points::kWritten), files_.size());
      files_.push_back({.logged = &logged, .first = first, .count = file.count, .precedence = file.precedence});
      first += file.count;
    }
  }
  for (WrittenList& list : lists_) {
    const ListedPoint& point = list.about().landmarks.front();
    const auto [first, end] = by_first_point.equal_range(PointKey(point.point()));
    const auto match = std::find_if(first, end, [&](const auto& each) {
      return std::isfinite(point.wall_time) || files_[each.second].logged->attempt.meets(list.stored.attempt);
    });
    if (match == end) continue;
    list.file = match->second;
    by_first_point.erase(match);
  }
}

bool TagComparison::begins_alike() const {
  return has_only_grown_ || std::ranges::any_of(lists_, [](const WrittenList& list) { return list.file.has_value(); });
}

bool TagComparison::is_superseded_by_copy() const {
  return std::ranges::any_of(lists_, [this](const WrittenList& list) {
    const SeriesRow& row = list.stored.series->row;
    const auto& landmarks = list.about().landmarks;
    return std::ranges::any_of(files_, [&](const File& file) {
      const Series& series = file.logged->series;
      if (file.precedence >= list.parts.front().precedence || !series.holds_scalars()) return false;
      detail::Agreement agreement;
      for (const ListedPoint& landmark : landmarks) {
        if (const auto point = series.at_step(landmark.step))
          agreement.add(landmark.value, landmarks.front().value, detail::is_about_equal(point->value, landmark.value));
      }
      return agreement.shows_a_copy(row.tag, series.tag());
    });
  });
}

bool TagComparison::has_one_format() const {
  const auto is_usual = [usual = files_.front().precedence](const auto& each) { return each.precedence == usual; };
  return std::ranges::all_of(files_, is_usual) && std::ranges::all_of(lists_, [&](const WrittenList& list) {
           return std::ranges::all_of(list.parts, is_usual);
         });
}

bool TagComparison::is_contradicted(bool is_from_same_folder) const {
  if (has_only_grown_ || !has_one_format()) return false;
  for (const WrittenList& list : lists_) {
    const auto& landmarks = list.about().landmarks;
    // Only in a job that has no times at all, and one attempt, is a point without a time sure to be a rival.
    const bool has_no_times = !list.stored.attempt.has_times() && lists_.size() == 1 && logged_->size() == 1;
    for (const ListedPoint& landmark : landmarks) {
      for (const Point& rival : rivals_of(list, landmark)) {
        const bool is_concurrent =
            rival.wall_time >= landmarks.front().wall_time && rival.wall_time <= landmarks.back().wall_time;
        const bool counts = is_concurrent || (has_no_times && (landmark.position == 0 || !is_from_same_folder));
        if (counts && PointKey(rival) != PointKey(landmark.point())) return true;
      }
    }
  }
  return false;
}

// The logged points that stand where the landmark does.
std::vector<Point> TagComparison::rivals_of(const WrittenList& list, const ListedPoint& landmark) const {
  if (list.file) {
    const File& file = files_[*list.file];
    const Series& series = file.logged->series;
    auto at_position = series.points({.points = Points::kWritten, .first = file.first + landmark.position, .count = 1});
    if (!at_position.empty() && at_position.front().step == landmark.step && series.repeated_count() == 0)
      return at_position;
  }
  // Among the files of one job, ranks and resumes give a step several values.
  if (begins_alike() && list.list != kMainList) return {};
  std::vector<Point> at_step;
  for (const LoggedSeries& logged : *logged_) {
    const auto point = logged.series.at_step(landmark.step);
    if (point && (logged.series.repeated_count() == 0 || !begins_alike())) at_step.push_back(*point);
  }
  return at_step;
}

std::vector<Remainder> TagComparison::check_sums() {
  std::vector<Remainder> remainders;
  for (const WrittenList& list : lists_) {
    std::uint64_t vouched = has_only_grown_ ? list.about().count : 0;
    if (list.file) vouched = vouch_for(list, *list.file);
    shared_count_ += vouched;
    if (vouched > 0 && std::isfinite(list.about().landmarks.front().wall_time)) shares_a_timed_point_ = true;
    std::uint64_t end = 0;
    for (const FilePart& part : list.parts) {
      const auto first = std::max(end, vouched);
      end += part.count;
      if (first < end) remainders.push_back({list.stored, part, list.list, first, end - first});
    }
  }
  return remainders;
}

// A main line that stands for all that was written may go on through the next files.
std::uint64_t TagComparison::vouch_for(const WrittenList& list, std::size_t file) {
  const LoggedJob& job = *files_[file].logged->job;
  const Series& series = files_[file].logged->series;
  const auto start = files_[file].first;
  const auto add_points = [&](Hash& hash, std::uint64_t first, std::uint64_t end) {
    const auto add = [&](const Point& point, Points role) {
      add_to_checksum(hash, as_listed(job, series, list.stored.series->row.series_id, point, role));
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
  Unmatched unmatched;
  for (const File& file : files_) {
    const auto take = [&](const Point& point) {
      if (point.step >= lowest && point.step <= highest) unmatched.add(point, file);
    };
    file.logged->series.for_each(
        {.points = Points::kWritten, .first = file.first + file.vouched, .count = file.count - file.vouched}, take);
  }
  for (Remainder& remainder : remainders) {
    shared_count_ += std::erase_if(remainder.points, [&](const ListedPoint& point) {
      const bool is_logged = unmatched.take_same(point, remainder.stored.attempt);
      if (is_logged && std::isfinite(point.wall_time)) shares_a_timed_point_ = true;
      return is_logged;
    });
  }
  if (has_one_format()) return;
  for (Remainder& remainder : remainders) {
    const auto is_better = [&](std::int32_t precedence) { return precedence < remainder.part.precedence; };
    const auto is_lesser = [&](std::int32_t precedence) { return precedence > remainder.part.precedence; };
    shared_count_ += std::erase_if(remainder.points, [&](const ListedPoint& point) {
      return unmatched.take_copy(point, remainder.stored.attempt, is_better);
    });
    // The logs have only a copy of these, which is nothing new.
    for (const ListedPoint& point : remainder.points) {
      const bool has_copy = unmatched.take_copy(point, remainder.stored.attempt, is_lesser);
      if (!has_copy) continue;
      ++shared_count_;
      remainder.has_copies = true;
    }
  }
}

}  // namespace runboard::clickhouse
