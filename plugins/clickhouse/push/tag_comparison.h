// Finds out which points of a tag only the database has, and whether the logs have any that it lacks.
//
// A tag is taken over all attempts, since a later look at the logs may divide them differently. The checksums vouch
// for the beginning of each file, and usually for all of it. What remains is fetched, and compared point by point.
//
// Two points are the same if their steps, values and times are. Points without times must also be of one attempt.
// Besides, a point of a lesser format is a copy of a better format's that has its step and about its value, and the
// better one takes its place, as it does in the host.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "push/series_sender.h"

namespace runboard::clickhouse {

// When a job or an attempt was logging. It begins at infinity if its logs have no times.
struct Period {
  [[nodiscard]] bool has_times() const;
  // One without times meets any.
  [[nodiscard]] bool meets(const Period& other) const;
  // Two formats note slightly different times for one point.
  [[nodiscard]] Period widened() const { return {.start = start - 1, .last = last + 1}; }

  double start = HUGE_VAL;
  double last = -HUGE_VAL;
};

struct LoggedSeries {
  const LoggedJob* job;
  Series series;
  Period attempt;
};

struct StoredSeries {
  PushedSeries* series;
  Period attempt;
};

using LoggedTag = std::vector<LoggedSeries>;
using PushedTag = std::vector<StoredSeries>;

// Points of one file that the checksums do not vouch for.
struct Remainder {
  StoredSeries stored;
  FilePart part;
  std::uint32_t list;
  std::uint64_t first;
  std::uint64_t count;
  std::vector<ListedPoint> points{};
  bool has_copies = false;  // A lesser format in the logs has some of them.
};

class TagComparison {
 public:
  TagComparison(const LoggedTag& logged, const PushedTag& pushed);

  // Whether a file begins with the very point that one in the database does.
  [[nodiscard]] bool begins_alike() const;
  // Whether a better format in the logs has the database's values, under this other name.
  [[nodiscard]] bool is_superseded_by_copy() const;
  // Whether the two sides logged different points for a step at the same time, and so are different jobs. It looks
  // only at the landmarks, which spares fetching a stranger's points. Logs that are from the folder of the last push
  // may have been written over from some step on.
  [[nodiscard]] bool is_contradicted(bool is_from_same_folder) const;

  // Call it once, fill in the points, and hand them to settle().
  [[nodiscard]] std::vector<Remainder> check_sums();
  // Leaves in the remainders only the points that the logs lack.
  void settle(std::span<Remainder> remainders);

  [[nodiscard]] bool has_new_points() const { return shared_count_ < logged_count_; }
  [[nodiscard]] bool shares_a_point() const { return shared_count_ > 0; }
  // Different jobs may have the same values, but not at the same moment.
  [[nodiscard]] bool shares_a_timed_point() const { return shares_a_timed_point_; }

 private:
  struct File {
    const LoggedSeries* logged;
    std::uint64_t first;  // In the series' order of writing.
    std::uint64_t count;
    std::int32_t precedence;
    std::uint64_t vouched = 0;  // The checksums show that the database has this many of its first points.
  };

  // A list that has points in the order of writing.
  struct WrittenList {
    [[nodiscard]] const List& about() const { return stored.series->row.lists[list]; }

    StoredSeries stored;
    std::uint32_t list;
    std::span<const FilePart> parts;
    std::optional<std::size_t> file{};  // The one that begins with the same point.
  };

  class Unmatched;

  void match_files();
  [[nodiscard]] bool has_one_format() const;
  [[nodiscard]] std::vector<Point> rivals_of(const WrittenList& list, const ListedPoint& landmark) const;
  [[nodiscard]] std::uint64_t vouch_for(const WrittenList& list, std::size_t file);

  const LoggedTag* logged_;
  bool has_only_grown_;  // Since this process pushed it.
  std::vector<File> files_;
  std::vector<WrittenList> lists_;
  std::uint64_t logged_count_ = 0;
  std::uint64_t shared_count_ = 0;
  bool shares_a_timed_point_ = false;
};

}  // namespace runboard::clickhouse
