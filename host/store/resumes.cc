#include "host/store/resumes.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "host/base/limits.h"
#include "host/store/job_course.h"

namespace runboard::host {
namespace {

// A validation may be logged this many paces after the last training loss.
constexpr double kPacesBeyondLead = 2;
// After a Start, the first entry comes within this many paces.
constexpr double kPacesAfterStart = 4;
// Writers that run side by side log a step within this many entries, or seconds, of each other.
constexpr double kPacesApart = 3;
constexpr double kSecondsApart = 2;

// The tag that leads the job, about one moment.
struct Lead {
  MetadataRef metadata;
  std::int64_t first_step;
  std::int64_t top;  // Before that moment.
  double pace;
  std::optional<std::int64_t> next{};  // After it.
};

double reach_of(std::int64_t top, double pace) { return static_cast<double>(top) + (kPacesBeyondLead * pace); }

// A resume that only the steps show. The job's checkpoint may be at that very step, so other tags keep it.
Resume implied_resume(std::size_t file, double wall_time, const Lead& lead, std::int64_t step) {
  return {.file = file,
          .wall_time = wall_time,
          .lead = lead.metadata,
          .step = step,
          .first_abandoned = step + 1,
          .reach = reach_of(lead.top, lead.pace)};
}

// A Start is often given where it means nothing: 0 in every launch and by every rank, or an epoch where steps count
// batches.
bool is_meant(const Start& start, const Lead& lead) {
  if (start.step <= lead.first_step) return false;
  if (!lead.next) return true;
  const double skipped = steps_between(start.step, *lead.next);
  if (*lead.next > lead.top) return skipped <= lead.pace;
  return skipped <= std::max(kPacesAfterStart * lead.pace, static_cast<double>(start.step));
}

// A writer that joins others in mid-course keeps time with them. One that takes up their steps at another time, at
// their pace, has resumed on a machine whose clock is behind.
bool has_slow_clock(const Continuation& later) {
  const TagCourse& course = *later.course;
  const double pace = later.opening.pace();
  return steps_between(course.latest->entries.front().step, later.opening[0]) > kPacesApart * pace &&
         pace <= 2 * course.pace && course.pace <= 2 * pace && !later.keeps_time(kPacesApart, kSecondsApart);
}

void note_lost_time(Resume& resume, const TagCourse& course) {
  const Column& entries = course.latest->entries;
  if (!course.latest->details().descents.empty() || entries.back().step < resume.first_abandoned) return;
  resume.lost_from = in_seconds(entries.at(entries.count_before(resume.first_abandoned)).wall_time);
  resume.lost_until = course.closed;
}

class ResumeFinder {
 public:
  void add(const FileContents& file) {
    const auto continuations = job_.continuations_in(file);
    const auto shared = std::ranges::find_if(continuations, [](const Continuation& later) {
      return later.course->is_curve() && later.kind != Continuation::Kind::kBeginsAgain;
    });
    const Continuation* later = shared != continuations.end() ? &*shared : nullptr;
    const auto own = std::ranges::find_if(file.samples, [](const Track* track) { return !is_cyclic(*track); });
    const Track* track = own != file.samples.end() ? *own : nullptr;

    const auto first = resumes_.size();
    auto taken_over = later != nullptr ? takeover(*later) : std::nullopt;
    std::set<std::uint64_t> announced;  // The positions in `track` at which a Start was meant.
    for (std::size_t index = 0; index < file.starts.size(); ++index) {
      const auto position = track != nullptr ? track->position_at_start(index) : 0;
      const auto lead = position > 0 ? lead_within(*track, position) : lead_at_opening(later);
      if (!continuations.empty()) confirmed_steps_.insert(file.starts[index].step);
      if (!lead || !is_meant(file.starts[index], *lead)) continue;
      add_start(file, index, *lead);
      if (position == 0 && taken_over) {
        resumes_.back().overrules_clocks = taken_over->overrules_clocks;
        resumes_.back().wall_time = taken_over->wall_time;
        note_lost_time(resumes_.back(), *later->course);
      }
      if (position == 0 && continuations.empty()) unconfirmed_.push_back(resumes_.size() - 1);
      announced.insert(position);
    }
    if (taken_over && !announced.contains(0)) {
      resumes_.insert(resumes_.begin() + static_cast<std::ptrdiff_t>(first), *std::move(taken_over));
    }
    if (track != nullptr) add_rollbacks(*track, announced);
    job_.add(file);
    ++file_;
  }

  // All ranks write the same SessionLog.START, but often only one logs points. Where that one's steps have confirmed a
  // resume, the other ranks' copies of it are dropped.
  Resumes finish() && {
    for (const auto index : std::views::reverse(unconfirmed_)) {
      if (confirmed_steps_.contains(resumes_[index].step))
        resumes_.erase(resumes_.begin() + static_cast<std::ptrdiff_t>(index));
    }
    return std::move(resumes_);
  }

 private:
  static Lead lead_of(const TagCourse& course) {
    return {
        .metadata = course.latest->metadata, .first_step = course.first_step, .top = course.top, .pace = course.pace};
  }

  [[nodiscard]] std::optional<Lead> lead_at_opening(const Continuation* later) const {
    if (later == nullptr) return job_.tags().empty() ? std::nullopt : std::optional(lead_of(job_.tags().front()));
    Lead lead = lead_of(*later->course);
    lead.pace = std::max(lead.pace, later->opening.pace());
    lead.next = later->opening[0];
    return lead;
  }

  [[nodiscard]] Lead lead_within(const Track& track, std::uint64_t position) const {
    Lead lead{.metadata = track.metadata,
              .first_step = track.entries.front().step,
              .top = track.entries.at(position - 1).step,
              .pace = Opening(track.first_stretch()).pace()};
    if (position < track.entries.size()) lead.next = track.entries.at(position).step;
    for (const TagCourse& course : job_.tags()) {
      if (course.metadata().key() == track.metadata->key())
        lead.first_step = std::min(lead.first_step, course.first_step);
    }
    return lead;
  }

  [[nodiscard]] std::optional<Resume> takeover(const Continuation& later) const {
    const TagCourse& course = *later.course;
    if (later.kind != Continuation::Kind::kGoesBack || later.opening[1] > course.top) return std::nullopt;
    const double wall_time = later.track->entries.front().wall_time;
    const bool is_after = in_seconds(wall_time) > in_seconds(course.latest->entries.back().wall_time);
    if (!is_after && !has_slow_clock(later)) return std::nullopt;
    Resume resume = implied_resume(file_, wall_time, lead_of(course), later.opening[0]);
    resume.overrules_clocks = !is_after;
    note_lost_time(resume, course);
    return resume;
  }

  void add_start(const FileContents& file, std::size_t index, const Lead& lead) {
    const Start& start = file.starts[index];
    const double wall_time = std::max(in_seconds(start.wall_time), file.opened());
    resumes_.push_back({.file = file_,
                        .start = index,
                        .overrules_clocks = wall_time == 0,
                        .wall_time = wall_time,
                        .lead = lead.metadata,
                        .step = start.step,
                        .first_abandoned = start.step,
                        .reach = std::max(reach_of(lead.top, lead.pace), 2 * static_cast<double>(start.step)),
                        .redoes_steps = lead.top > start.step});
  }

  void add_rollbacks(const Track& track, const std::set<std::uint64_t>& announced) {
    const auto& all = track.details().rollbacks;
    for (const Rollback& rollback : std::span(all).last(std::min(all.size(), kMaxResumesInFile))) {
      if (announced.contains(rollback.position)) continue;
      Lead lead = lead_within(track, rollback.position);
      lead.top = rollback.top;
      Resume resume = implied_resume(file_, track.entries.at(rollback.position).wall_time, lead, rollback.step);
      resume.lead_position = rollback.position;
      // Back at the beginning, it may be a counter that was reset, which says nothing about the other tags.
      if (rollback.step <= lead.first_step) resume.reach = -HUGE_VAL;
      resumes_.push_back(std::move(resume));
    }
  }

  JobCourse job_;
  std::size_t file_ = 0;
  Resumes resumes_;
  std::vector<std::size_t> unconfirmed_;  // Those of Starts in files that log none of the job's tags.
  std::set<std::int64_t> confirmed_steps_;
};

}  // namespace

Resumes find_resumes(std::span<const FileRef> files) {
  const auto is_plain = [](const FileContents& file) {
    return file.starts.empty() && std::ranges::all_of(file.samples, &Track::ascends);
  };
  if (files.size() == 1 && is_plain(*files.front())) return {};
  ResumeFinder finder;
  for (const FileRef& file : files) finder.add(*file);
  return std::move(finder).finish();
}

}  // namespace runboard::host
