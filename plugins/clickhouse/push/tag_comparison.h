// Finds out which points of a tag only the database has, and whether the logs have any that it lacks.
//
// A tag is taken over all attempts, since a later look at the logs may divide them differently. The checksums vouch
// for the beginning of each file, and usually for all of it. What remains is fetched, and compared point by point.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "push/series_sender.h"

namespace runboard::clickhouse {

using LoggedTag = std::vector<Series>;
using PushedTag = std::vector<PushedSeries*>;

// The points of a list in the database, from `first` to its end.
struct Remainder {
  PushedSeries* series;
  std::uint32_t list;
  std::uint64_t first;
  std::vector<ListedPoint> points{};
};

class TagComparison {
 public:
  TagComparison(const LoggedTag& logged, const PushedTag& pushed);

  // Whether a file begins with the very point that one in the database does.
  [[nodiscard]] bool begins_alike() const;
  // Whether the two sides logged different values for a step at the same time, and so are different jobs. It looks
  // only at the landmarks, which spares fetching a stranger's points.
  [[nodiscard]] bool is_contradicted(bool has_times) const;

  // What the checksums do not vouch for. Call it once, fill in the points, and hand them to settle().
  [[nodiscard]] std::vector<Remainder> check_sums();
  // Leaves in the remainders only the points that the logs lack.
  void settle(std::span<Remainder> remainders);

  [[nodiscard]] bool has_new_points() const { return shared_count_ < logged_count_; }
  [[nodiscard]] bool shares_a_point() const { return shared_count_ > 0; }
  // Different jobs may have the same values, but not at the same moment.
  [[nodiscard]] bool shares_a_timed_point() const { return shares_a_timed_point_; }

 private:
  struct File {
    const Series* series;
    std::uint64_t first;  // In the series' order of writing.
    std::uint64_t count;
    std::uint64_t vouched = 0;  // The checksums show that the database has this many of its first points.
  };

  // A list that has points in the order of writing.
  struct WrittenList {
    [[nodiscard]] const List& about() const { return series->row.lists[list]; }

    PushedSeries* series;
    std::uint32_t list;
    std::optional<std::size_t> file{};  // The one that begins with the same point.
  };

  void match_files();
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
