#include "host/store/stretches.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>

#include "host/store/opening.h"

namespace runboard::host {
namespace {

// A heap of stretches by their last steps, since a restart cuts those that reach the highest.
class StretchHeap {
 public:
  [[nodiscard]] std::optional<std::int64_t> top() const {
    return items_.empty() ? std::nullopt : std::optional(items_.front().last_step);
  }

  void add(const Stretch& stretch) {
    if (stretch.first == stretch.last) return;
    items_.push_back({.last_step = stretch.owner->track->entries.at(stretch.last - 1).step, .stretch = stretch});
    std::ranges::push_heap(items_, {}, &Item::last_step);
  }

  void cut_from(std::int64_t step, std::vector<Stretch>& cut) {
    while (top() >= step) {
      std::ranges::pop_heap(items_, {}, &Item::last_step);
      const Stretch whole = items_.back().stretch;
      items_.pop_back();
      const auto middle = whole.first + whole.entries().count_before(step);
      cut.push_back({.owner = whole.owner, .first = middle, .last = whole.last});
      add({.owner = whole.owner, .first = whole.first, .last = middle});
    }
  }

  void move_to(std::vector<Stretch>& stretches) {
    for (const Item& item : items_) stretches.push_back(item.stretch);
    items_.clear();
  }

 private:
  struct Item {
    std::int64_t last_step;
    Stretch stretch;
  };

  std::vector<Item> items_;
};

// The number of entries before the resume, which is in the track's file.
std::uint64_t position_of(const Resume& resume, const Track& track, std::uint64_t from) {
  if (resume.start) return track.position_at_start(*resume.start);
  if (resume.lead_position == 0) return 0;
  track.entries.slice(from).for_each([&](const Entry& entry) {
    if (in_seconds(entry.wall_time) >= in_seconds(resume.wall_time)) return false;
    ++from;
    return true;
  });
  return from;
}

// The step of the first entry that was written in the time that the resume lost.
std::optional<std::int64_t> first_lost_step(const Resume& resume, const Track& track) {
  const Column& entries = track.entries;
  if (!track.ascends()) return std::nullopt;
  const auto positions = std::views::iota(std::int64_t{0}, static_cast<std::int64_t>(entries.size()));
  const auto time_at = [&](std::int64_t position) {
    return in_seconds(entries.at(static_cast<std::uint64_t>(position)).wall_time);
  };
  const auto found = std::ranges::lower_bound(positions, resume.lost_from, {}, time_at);
  if (found == positions.end() || time_at(*found) > resume.lost_until) return std::nullopt;
  return entries.at(static_cast<std::uint64_t>(*found)).step;
}

class StretchSorter {
 public:
  explicit StretchSorter(const Resumes& resumes) : resumes_(resumes) {}

  void add(const FileTrack& owner) {
    const Track& track = *owner.track;
    pass_resumes_before(owner.file);
    auto moments = moments_in(owner);
    moments.try_emplace(0);
    moments.try_emplace(track.entries.size());
    std::uint64_t done = 0;
    for (const auto& [position, moment] : moments) {
      own_.add({.owner = &owner, .first = std::exchange(done, position), .last = position});
      for (const Resume* resume : moment.resumes) note(*resume);
      if (position == 0) note_takeover(track);
      if (moment.rollback) note(*moment.rollback, *moment.rollback, track.entries.at(position).wall_time);
      restart();
    }
    auto& stretches = running_.emplace(in_seconds(track.entries.back().wall_time), std::vector<Stretch>())->second;
    own_.move_to(stretches);
    last_track_ = &track;
    first_step_ = std::min(first_step_, track.entries.front().step);
  }

  Stretches finish() && {
    pass_resumes_before(SIZE_MAX);
    end_tracks_before(kAfterAllTime);
    ended_.move_to(result_.kept);
    std::ranges::sort(result_.kept, was_written_before);
    return std::move(result_);
  }

 private:
  // A position at which a track's stretch ends.
  struct Moment {
    std::vector<const Resume*> resumes;
    std::optional<std::int64_t> rollback;
  };

  std::map<std::uint64_t, Moment> moments_in(const FileTrack& owner) {
    const Track& track = *owner.track;
    std::map<std::uint64_t, Moment> moments;
    for (const auto position : track.details().descents) moments.try_emplace(moments.end(), position);
    for (const Rollback& rollback : track.details().rollbacks) moments[rollback.position].rollback = rollback.step;
    std::uint64_t searched = 0;
    for (; !resumes_.empty() && resumes_.front().file == owner.file; resumes_ = resumes_.subspan(1)) {
      const Resume& resume = resumes_.front();
      const auto position = position_of(resume, track, searched);
      if (resume.lead_position > 0) searched = position;
      // A tag that is logged as often as the lead shows by its own steps whether it was rolled back too.
      const bool speaks_for_itself = resume.lead_position > 0 && 2 * position > resume.lead_position;
      if (!speaks_for_itself) moments[position].resumes.push_back(&resume);
    }
    return moments;
  }

  void pass_resumes_before(std::size_t file) {
    for (; !resumes_.empty() && resumes_.front().file < file; resumes_ = resumes_.subspan(1)) {
      note(resumes_.front());
      restart();
    }
  }

  void end_tracks_before(double time) {
    while (!running_.empty() && running_.begin()->first < time) {
      const auto ended = running_.extract(running_.begin());
      for (const Stretch& stretch : ended.mapped()) ended_.add(stretch);
    }
  }

  void note(const Resume& resume) {
    end_tracks_before(resume.overrules_clocks ? kAfterAllTime
                                              : std::nextafter(in_seconds(resume.wall_time), kAfterAllTime));
    const auto top = std::max(ended_.top(), own_.top());
    if (!top || static_cast<double>(*top) > resume.reach) return;
    if (*top >= resume.first_abandoned) return note(resume.step, resume.first_abandoned, resume.wall_time);
    // A tag whose steps lie below the resume's may count epochs, and then loses the points that were written after the
    // checkpoint. If those are all of its points, it is taken for a final result, and keeps them.
    const auto lost =
        last_track_ != nullptr && *top < resume.step ? first_lost_step(resume, *last_track_) : std::nullopt;
    if (lost && *lost > first_step_) note(*lost, *lost, resume.wall_time);
  }

  void note_takeover(const Track& track) {
    const double wall_time = track.entries.front().wall_time;
    end_tracks_before(in_seconds(wall_time));
    const auto top = ended_.top();
    if (!top || !running_.empty()) return;
    if (const auto step = redone_from(track.first_stretch(), *top)) note(*step, *step, wall_time);
  }

  // Several signs of one restart make one, at the lowest step.
  void note(std::int64_t step, std::int64_t first_abandoned, double wall_time) {
    if (pending_ && first_abandoned >= cut_at_) return;
    pending_ = {.step = step, .wall_time = wall_time, .stretches = {}, .is_all = false};
    cut_at_ = first_abandoned;
  }

  void restart() {
    auto abandoned = std::exchange(pending_, std::nullopt);
    if (!abandoned) return;
    ended_.cut_from(cut_at_, abandoned->stretches);
    own_.cut_from(cut_at_, abandoned->stretches);
    if (abandoned->stretches.empty()) return;
    std::ranges::sort(abandoned->stretches, was_written_before);
    abandoned->is_all = !ended_.top() && !own_.top();
    result_.abandoned.push_back(*std::move(abandoned));
  }

  std::span<const Resume> resumes_;  // Those still to come.
  StretchHeap ended_;
  std::multimap<double, std::vector<Stretch>> running_;  // The other tracks, by the time at which they end.
  StretchHeap own_;
  const Track* last_track_ = nullptr;  // This and the next are of the tracks before the present one.
  std::int64_t first_step_ = INT64_MAX;
  std::optional<Abandoned> pending_;
  std::int64_t cut_at_ = 0;  // The first step that it abandons.
  Stretches result_;
};

// Whether `now` is `before` with entries appended, at steps above every step that the series had. Such growth cannot
// change which entries are abandoned.
bool grows_plainly(const Track& now, const Track& before, std::int64_t highest_of_others) {
  const auto old_size = before.entries.size();
  if (now.origin != before.origin || now.metadata->plugin != before.metadata->plugin) return false;
  if (now.entries.size() <= old_size || now.details().ascends_from >= old_size) return false;
  if (now.details().rollbacks != before.details().rollbacks) return false;
  if (before.entries.back().step != before.highest_step || before.highest_step <= highest_of_others) return false;
  // Whether it takes over from other tracks is judged by its opening.
  return now.entries.front().step > highest_of_others || !before.details().descents.empty() ||
         Opening(before.entries).size() == Opening::kMostSteps;
}

}  // namespace

bool was_written_before(const Stretch& left, const Stretch& right) {
  return std::tie(left.owner, left.first) < std::tie(right.owner, right.first);
}

Stretches sort_into_stretches(const SeriesInput& input) {
  StretchSorter sorter(*input.resumes);
  for (const FileTrack& track : input.tracks) sorter.add(track);
  return std::move(sorter).finish();
}

bool only_appends(const SeriesInput& now, const SeriesInput& before) {
  const auto known = before.tracks.size();
  if (now.resumes != before.resumes || now.tracks.size() < known) return false;
  if (!std::equal(before.tracks.begin(), before.tracks.end() - 1, now.tracks.begin())) return false;
  auto highest = INT64_MIN;
  for (const FileTrack& earlier : std::span(now.tracks).first(known - 1)) {
    highest = std::max(highest, earlier.track->highest_step);
  }

  const auto& [grown, file, old_precedence] = now.tracks[known - 1];
  const auto& [old, old_file, precedence] = before.tracks.back();
  if (file != old_file || (grown != old && !grows_plainly(*grown, *old, highest))) return false;
  const auto may_abandon_new_entries = [&](const Resume& resume) {
    if (resume.file != now.tracks[known - 1].file) return resume.file > now.tracks[known - 1].file;
    const Track& track = *now.tracks[known - 1].track;
    const auto old_size = before.tracks.back().track->entries.size();
    return old_size < track.entries.size() && position_of(resume, track, old_size) > old_size;
  };
  if (std::ranges::any_of(*now.resumes, may_abandon_new_entries)) return false;

  highest = std::max(highest, grown->highest_step);
  for (const FileTrack& added : std::span(now.tracks).subspan(known)) {
    if (added.file == file || !added.track->ascends() || added.track->entries.front().step <= highest) return false;
    highest = added.track->highest_step;
  }
  return true;
}

}  // namespace runboard::host
