#include "host/store/history.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "host/store/merge.h"

namespace runboard::host {
namespace {

// The steps from `low` to `high`. It begins empty.
struct StepRange {
  void include(const Column& stretch) {
    if (stretch.empty()) return;
    low = std::min(low, stretch.front().step);
    high = std::max(high, stretch.back().step);
  }

  [[nodiscard]] Column before(const Column& sorted) const { return sorted.slice(0, sorted.count_before(low)); }
  [[nodiscard]] Column within(const Column& sorted) const {
    return sorted.slice(sorted.count_before(low), sorted.count_up_to(high));
  }
  [[nodiscard]] Column after(const Column& sorted) const { return sorted.slice(sorted.count_up_to(high)); }

  std::int64_t low = INT64_MAX;
  std::int64_t high = INT64_MIN;
};

// A key that identifies a stretch in two versions of a series, by its first entry. Keys sort in the order of writing.
auto place_of(const Stretch& stretch) {
  const Track& track = *stretch.owner->track;
  return std::tuple(stretch.owner->file, !track.metadata->plugin.empty(), stretch.first, track.origin.get());
}

// Where one state keeps entries that the other does not.
StepRange steps_that_differ(std::span<const Stretch> one, std::span<const Stretch> other) {
  StepRange range;
  while (!one.empty() || !other.empty()) {
    if (one.empty() || (!other.empty() && place_of(other.front()) < place_of(one.front()))) std::swap(one, other);
    if (other.empty() || place_of(one.front()) != place_of(other.front())) {
      range.include(one.front().entries());
    } else {
      const auto [shorter, longer] = std::ranges::minmax(one.front(), other.front(), {}, &Stretch::last);
      range.include(longer.entries().slice(shorter.last - shorter.first));
      other = other.subspan(1);
    }
    one = one.subspan(1);
  }
  return range;
}

void merge_kept(const StepRange& range, std::span<const Stretch> kept, History& history) {
  if (range.low > range.high) return;
  std::vector<Column> parts;
  for (const Stretch& stretch : kept) parts.push_back(range.within(stretch.entries()));
  ColumnBuilder line(range.before(history.main_line));
  ColumnBuilder repeats(range.before(history.repeats));
  merge_by_step(parts, line, repeats);
  line.append(range.after(history.main_line));
  repeats.append(range.after(history.repeats));
  history.main_line = std::move(line).finish();
  history.repeats = std::move(repeats).finish();
}

bool has_same_entries(const Abandoned& one, const Abandoned& other) {
  return std::ranges::equal(one.stretches, other.stretches, [](const Stretch& left, const Stretch& right) {
    return place_of(left) == place_of(right) && left.last == right.last;
  });
}

// `history.abandoned` holds the entries of the restarts in `known`. The leading restarts that `all` shares with `known`
// are reused, and the others are merged again.
void merge_abandoned(std::span<const Abandoned> all, std::span<const Abandoned> known, History& history) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(all, known, has_same_entries).in1 - all.begin());
  history.restarts.clear();
  history.cycled = 0;
  std::uint64_t first = 0;
  for (const Abandoned& restart : all) {
    std::uint64_t count = 0;
    for (const Stretch& stretch : restart.stretches) count += stretch.last - stretch.first;
    history.restarts.push_back(
        {.step = restart.step, .wall_time = restart.wall_time, .first = first, .count = count, .repeats = 0});
    first += count;
    if (restart.is_all) history.cycled += count;
  }
  ColumnBuilder entries(history.abandoned.slice(0, same < all.size() ? history.restarts[same].first : first));
  for (const Abandoned& restart : all.subspan(same)) {
    std::vector<Column> parts;
    for (const Stretch& stretch : restart.stretches) parts.push_back(stretch.entries());
    merge_by_step(parts, entries, entries);
  }
  history.abandoned = std::move(entries).finish();
}

void count_tracks(const SeriesInput& input, History& history) {
  history.own_repeats = 0;
  history.longest_track = 0;
  for (const auto& [track, file, precedence] : input.tracks) {
    history.own_repeats += track->details().repeats;
    history.longest_track = std::max(history.longest_track, track->entries.size());
  }
}

History revised(History history, const SeriesInput& input, const Stretches& known) {
  const Stretches now = sort_into_stretches(input);
  const StepRange differing = steps_that_differ(now.kept, known.kept);
  history.unchanged = history.main_line.count_before(differing.low);
  merge_kept(differing, now.kept, history);
  merge_abandoned(now.abandoned, known.abandoned, history);
  count_tracks(input, history);
  return history;
}

History appended(History history, const SeriesInput& input, const SeriesInput& known) {
  history.unchanged = history.main_line.size();
  ColumnBuilder line(history.main_line);
  auto skipped = known.tracks.back().track->entries.size();
  for (const FileTrack& each : std::span(input.tracks).subspan(known.tracks.size() - 1)) {
    line.append(each.track->entries.slice(std::exchange(skipped, 0)));
  }
  history.main_line = std::move(line).finish();
  count_tracks(input, history);
  return history;
}

}  // namespace

bool History::goes_by_order() const {
  const auto steps = main_line.size() + abandoned.size() - cycled;
  return size() > 2 && (2 * own_repeats > size() || 2 * cycled >= size() || longest_track > 2 * steps);
}

History replay(const SeriesInput& input) {
  const Track& first = *input.tracks.front().track;
  if (input.tracks.size() > 1 || !first.ascends() || !input.resumes->empty()) return revised({}, input, {});
  History history;
  history.main_line = first.entries;
  history.longest_track = first.entries.size();
  return history;
}

History replay(const SeriesInput& input, const SeriesInput& known_input, const History& known) {
  if (only_appends(input, known_input)) return appended(known, input, known_input);
  return revised(known, input, sort_into_stretches(known_input));
}

}  // namespace runboard::host
