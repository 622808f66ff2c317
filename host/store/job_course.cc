#include "host/store/job_course.h"

#include <algorithm>
#include <cmath>

namespace runboard::host {
namespace {

constexpr std::size_t kMostTags = 48;
// A tag that is logged when an episode ends begins at another step each time, but within this many of its paces.
constexpr double kPacesOfUnevenBeginning = 4;

// A stray is left out if the rest looks like a resume, and the tag did not begin in the same way before.
bool has_stray(const TagCourse& course, const Opening& opening) {
  if (!opening.begins_with_stray() || (course.opening.size() > 1 && course.opening[1] == opening[1])) return false;
  const Opening rest = opening.without_first();
  const bool is_late = steps_between(course.first_step, rest[0]) > steps_between(rest[0], course.top);
  return is_late || (rest.is_evenly_spaced() && rest.pace() == course.pace);
}

// A trial that logs often may end before the real run, which logs seldom, has its first entry.
bool outgrows_trial(const TagCourse& course, const Opening& opening) {
  const double pace = opening.pace();
  return course.is_curve() && opening.is_evenly_spaced() && pace > 2 * course.pace &&
         steps_between(course.first_step, opening[0]) < pace && steps_between(course.top, opening[0]) > course.pace;
}

Continuation::Kind kind_of_continuation(const TagCourse& course, const Column& stretch, const Opening& opening) {
  if (opening[0] > course.top)
    return outgrows_trial(course, opening) ? Continuation::Kind::kBeginsAgain : Continuation::Kind::kGoesOn;
  if (opening.size() == 1)
    return opening[0] == course.opening[0] ? Continuation::Kind::kBeginsAgain : Continuation::Kind::kStrays;
  const double pace = opening.size() > 2 ? opening.pace() : course.pace;
  if (course.is_curve() && leaps_past(stretch.slice(stretch.count_before(opening[0])), course.top, pace)) {
    return Continuation::Kind::kGoesOn;
  }
  const double skipped = steps_between(course.first_step, opening[0]);
  const bool are_uneven = !opening.is_evenly_spaced() && !course.opening.is_evenly_spaced();
  const bool is_early = are_uneven && skipped < kPacesOfUnevenBeginning * std::max(opening.pace(), course.pace) &&
                        skipped < steps_between(opening[0], course.top);
  return skipped < opening.pace() || is_early ? Continuation::Kind::kBeginsAgain : Continuation::Kind::kGoesBack;
}

void follow(TagCourse& course, const Track& track, const FileContents& file) {
  const Column stretch = track.first_stretch();
  const Opening opening(stretch);
  const bool is_after = in_seconds(stretch.front().wall_time) > in_seconds(course.latest->entries.back().wall_time);
  const bool takes_over = (is_after && redone_from(stretch, course.top)) || !track.details().rollbacks.empty();
  if (opening.size() > 1) {
    course.pace = opening.pace();
  } else if (course.pace == 0) {
    course.pace = std::abs(steps_between(course.top, opening[0]));
  }
  course.top = takes_over ? track.top() : std::max(course.top, track.top());
  if (const auto second = stretch.count_up_to(course.first_step); second < stretch.size()) {
    course.moved_on = std::min(course.moved_on, in_seconds(stretch.at(second).wall_time));
  }
  course.latest = &track;
  course.first_step = std::min(course.first_step, opening[0]);
  course.highest_step = std::max(course.highest_step, track.highest_step);
  course.count += track.entries.size();
  course.closed = std::max(course.closed, file.closed());
  course.is_cyclic = course.is_cyclic || is_cyclic(track);
}

TagCourse first_course(const Track& track) {
  const Opening opening(track.first_stretch());
  return {.latest = &track,
          .opening = opening,
          .first_step = opening[0],
          .highest_step = opening[0],
          .top = opening[0],
          .pace = 0,
          .began = in_seconds(track.entries.front().wall_time)};
}

}  // namespace

double seconds_per_entry(const Column& entries) {
  const double lasted = in_seconds(entries.back().wall_time) - in_seconds(entries.front().wall_time);
  return lasted / static_cast<double>(entries.size());
}

bool is_cyclic(const Track& track) {
  const auto first_step = track.entries.front().step;
  int cycles = 0;
  for (const Rollback& rollback : track.details().rollbacks) {
    if (rollback.step <= first_step) ++cycles;
    if (cycles > 1) return true;
  }
  return false;
}

Continuation::Continuation(const TagCourse& known, const Track& later)
    : course(&known), track(&later), opening(later.first_stretch()) {
  if (has_stray(known, opening)) opening = opening.without_first();
  kind = kind_of_continuation(known, later.first_stretch(), opening);
}

bool Continuation::keeps_time(double paces, double least_seconds) const {
  const Column earlier = course->latest->first_stretch();
  const Column own = track->first_stretch();
  const auto time_at = [this](const Column& stretch) {
    return in_seconds(stretch.at(std::min(stretch.count_before(opening[0]), stretch.size() - 1)).wall_time);
  };
  return std::abs(time_at(own) - time_at(earlier)) <= std::max(paces * seconds_per_entry(earlier), least_seconds);
}

void JobCourse::add(const FileContents& file) {
  if (file.samples.empty()) return;
  for (const Track* sample : file.samples) {
    const auto is_same = [&](const TagCourse& tag) { return tag.metadata().key() == sample->metadata->key(); };
    if (std::ranges::any_of(tags_, is_same)) continue;
    // It may have been logged before, in the rhythm of other tags.
    const Track* before = latest_ != nullptr ? latest_->find(*sample->metadata) : nullptr;
    tags_.push_back(first_course(before != nullptr ? *before : *sample));
    if (before != nullptr) follow(tags_.back(), *before, *latest_);
  }
  for (TagCourse& tag : tags_) {
    if (const Track* track = file.find(tag.metadata())) follow(tag, *track, file);
  }
  std::ranges::stable_sort(tags_, std::greater{}, [](const TagCourse& tag) {
    return weight_of(tag.metadata().kind, tag.is_curve(), tag.count);
  });
  if (tags_.size() > kMostTags) tags_.erase(tags_.begin() + kMostTags, tags_.end());

  for (const auto [name, value] : file.settings) settings_[name] = value;
  latest_ = &file;
  opened_ = std::min(opened_, file.opened());
  closed_ = std::max(closed_, file.closed());
}

std::vector<Continuation> JobCourse::continuations_in(const FileContents& file) const {
  std::vector<Continuation> continuations;
  for (const TagCourse& tag : tags_) {
    if (const Track* track = file.find(tag.metadata())) continuations.emplace_back(tag, *track);
  }
  return continuations;
}

bool JobCourse::has_scalar_curve() const {
  return std::ranges::any_of(
      tags_, [](const TagCourse& tag) { return tag.is_curve() && tag.metadata().kind == Kind::kScalars; });
}

bool JobCourse::has_other_settings_than(const FileContents& file) const {
  return std::ranges::any_of(file.settings, [this](const SettingDigest& setting) {
    const auto known = settings_.find(setting.name);
    return known != settings_.end() && known->second != setting.value;
  });
}

bool JobCourse::knows(const Metadata& metadata) const {
  const auto is_same = [&](const TagCourse& tag) { return tag.metadata().key() == metadata.key(); };
  return std::ranges::any_of(tags_, is_same) || (latest_ != nullptr && latest_->find(metadata) != nullptr);
}

}  // namespace runboard::host
