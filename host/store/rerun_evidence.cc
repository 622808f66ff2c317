#include "host/store/rerun_evidence.h"

#include <algorithm>
#include <cmath>

namespace runboard::host {
namespace {

using Kind = Continuation::Kind;

// Two tags count the same thing unless one reaches this many times as far.
constexpr double kOtherUnitFactor = 4;
// The ranks of one launch log a step within this many entries, or seconds, of each other.
constexpr double kPacesBetweenRanks = 10;
constexpr double kSecondsBetweenRanks = 30;
// No script is run twice within this time, but its ranks open their writers.
constexpr double kSecondsOfRanksOpening = 5;
// Two things count as brief if they are this many times shorter than the job: a launch, which is then taken for an
// evaluation, and an overlap of two launches, which is then taken for a difference between their clocks.
constexpr double kMuchShorter = 4;

class Evidence {
 public:
  Evidence(const JobCourse& job, const FileContents& file)
      : job_(&job), file_(&file), continuations_(job.continuations_in(file)) {}

  [[nodiscard]] bool shows_rerun() const {
    if (job_->tags().empty() || file_->samples.empty()) return false;
    const Continuation* lead = shared_curve();
    const bool has_other_settings = job_->has_other_settings_than(*file_);
    if (is_side_by_side()) {
      return lead != nullptr && starts_over(*lead) && !lead->keeps_time(kPacesBetweenRanks, kSecondsBetweenRanks) &&
             (has_other_settings || barely_overlaps());
    }
    if (lead != nullptr) return starts_over(*lead) && !only_evaluates(*lead, has_other_settings);
    if (is_opened_with_ranks()) return false;
    if (has_other_settings) return !goes_on() && !only_reports_results();
    return (repeats_first_step() && !follows_preamble()) || rewrites_preamble();
  }

  [[nodiscard]] bool shows_resume(const JobCourse& since) const {
    const Continuation* lead = shared_curve();
    return lead != nullptr && !starts_over(*lead) && std::ranges::none_of(since.tags(), [&](const TagCourse& tag) {
             return tag.metadata().key() == lead->course->metadata().key() &&
                    tag.first_step == lead->course->first_step;
           });
  }

 private:
  // When the files that logged the same tags fell silent. A monitor beside them may write on through many attempts.
  [[nodiscard]] double predecessors_closed() const {
    if (continuations_.empty()) return job_->closed();
    double closed = kBeforeAllTime;
    for (const Continuation& later : continuations_) closed = std::max(closed, later.course->closed);
    return closed;
  }

  [[nodiscard]] bool barely_overlaps() const {
    const double overlap = predecessors_closed() - file_->opened();
    return kMuchShorter * overlap < job_->closed() - job_->opened();
  }

  // Each rank may write the settings, with its own number among them, and then fall silent.
  [[nodiscard]] bool is_opened_with_ranks() const {
    return std::ranges::none_of(job_->tags(), holds_scalars, &TagCourse::latest) &&
           file_->opened() - job_->opened() < kSecondsOfRanksOpening;
  }

  [[nodiscard]] bool is_side_by_side() const {
    const double overlap = predecessors_closed() - file_->opened();
    // TensorFlow 2 cuts a file's first time down to a whole second.
    const bool is_rounded = overlap < 1 && file_->opened() == std::floor(file_->opened()) &&
                            in_seconds(file_->samples.front()->entries.front().wall_time) > predecessors_closed();
    return overlap > 0 && !is_rounded;
  }

  // The tag by which to judge the file. It has several steps both in the job and in the file, and if possible its
  // steps do not cycle. Of two tags that are logged as often, the one with the lower steps counts epochs, and is taken:
  // Keras's count of iterations says little, since it goes on through a second fit() but restarts after compile().
  [[nodiscard]] const Continuation* shared_curve() const {
    const Continuation* found = nullptr;
    for (const Continuation& later : continuations_) {
      if (!later.is_curve() || !later.course->is_curve()) continue;
      if (found == nullptr || (found->course->is_cyclic && !later.course->is_cyclic)) found = &later;
      const bool is_as_frequent = !later.course->is_cyclic && later.course->count == found->course->count;
      if (is_as_frequent && later.course->highest_step < found->course->highest_step) found = &later;
    }
    return found;
  }

  [[nodiscard]] bool starts_over(const Continuation& lead) const {
    return lead.kind == Kind::kBeginsAgain && std::ranges::none_of(continuations_, [&](const Continuation& other) {
             return was_restored(other, *lead.course);
           });
  }

  // Whether a rarer tag shows a restored counter, as Keras' epochs do while its batches count from zero. A tag that is
  // logged at uneven steps, such as a new best score, may begin anywhere and shows nothing.
  static bool was_restored(const Continuation& later, const TagCourse& lead) {
    const TagCourse& course = *later.course;
    if (later.opening[0] <= course.first_step || course.count == lead.count) return false;
    const double from_top = steps_between(course.top, later.opening[0]);
    const double scale =
        static_cast<double>(course.highest_step) / std::max(1.0, static_cast<double>(lead.highest_step));
    if (scale > kOtherUnitFactor) return steps_between(course.first_step, later.opening[0]) > -from_top;
    if (!course.opening.is_evenly_spaced() || !later.opening.is_evenly_spaced()) return false;
    const double pace = later.is_curve() ? later.opening.pace() : std::max(course.pace, 1.0);
    if (course.is_curve() && pace != course.pace) return false;
    if (from_top == pace) return true;
    const bool is_on_grid = from_top < 0 && std::fmod(from_top, pace) == 0;
    return is_on_grid && (later.opening.size() > 2 || scale * kOtherUnitFactor < 1);
  }

  // Whether the file lacks one of the job's curves, as a validation lacks the training loss. A curve counts only if
  // its `moment`, such as when it began, was no later than `time`.
  [[nodiscard]] bool lacks_curve(double TagCourse::* moment, double time) const {
    return std::ranges::any_of(job_->tags(), [&](const TagCourse& tag) {
      const bool has_ended = tag.closed <= file_->opened() + 1;
      return tag.is_curve() && holds_scalars(tag.latest) && tag.*moment <= time && has_ended &&
             file_->find(tag.metadata()) == nullptr;
    });
  }

  // Validation and tests may count their own batches from zero. They are brief, and log only a part of the tags.
  [[nodiscard]] bool only_evaluates(const Continuation& lead, bool has_other_settings) const {
    const bool is_brief = 2 * (file_->closed() - file_->opened()) < job_->closed() - job_->opened();
    if (!is_brief || !job_->knows(*file_->samples.front()->metadata)) return false;
    if (lacks_curve(&TagCourse::moved_on, lead.course->began)) return true;
    // A tag that began together with the lead may just have been dropped from the script.
    const bool is_quick =
        kMuchShorter * seconds_per_entry(lead.track->entries) < seconds_per_entry(lead.course->latest->entries);
    return is_quick && !has_other_settings && lacks_curve(&TagCourse::began, lead.course->began);
  }

  [[nodiscard]] bool goes_on() const {
    return std::ranges::any_of(continuations_, [](const Continuation& later) {
      const double skipped = steps_between(later.course->first_step, later.opening[0]);
      return later.kind == Kind::kGoesOn && skipped >= later.opening.pace();
    });
  }

  // A test may have settings of its own, such as a larger batch.
  [[nodiscard]] bool only_reports_results() const {
    const Track& lead = *file_->samples.front();
    if (lead.highest_step > lead.entries.front().step || !lacks_curve(&TagCourse::began, kAfterAllTime)) return false;
    return std::ranges::any_of(file_->samples, [this](const Track* sample) {
      const auto later = std::ranges::find(continuations_, sample, &Continuation::track);
      if (!holds_scalars(sample)) return false;
      return later == continuations_.end() ? !job_->knows(*sample->metadata) : later->kind != Kind::kBeginsAgain;
    });
  }

  // One side has a single step. It is a rerun if both sides logged the same tags at that step.
  [[nodiscard]] bool repeats_first_step() const {
    const TagCourse& lead = job_->tags().front();
    const auto step = lead.opening[0];
    const auto is_missing = [&](const TagCourse& tag) {
      return tag.metadata().kind == lead.metadata().kind && tag.opening[0] <= step &&
             file_->find(tag.metadata()) == nullptr;
    };
    const auto is_new = [&](const Track* sample) {
      return holds_scalars(sample) && sample->entries.front().step <= step && !job_->knows(*sample->metadata);
    };
    // A brief trial may end before the step at which the job first logs, and log its one point there. That does not
    // hold for step 0, which is the sign of a resume that has not restored its counter yet.
    const auto begins_alike = [](const Continuation& later) {
      const auto usual = later.course->opening[0];
      return later.opening[0] == usual || (!later.is_curve() && later.opening[0] > 0 && later.opening[0] < usual);
    };
    const bool has_all_tags = std::ranges::none_of(job_->tags(), is_missing) || has_a_file_for_each_value();
    return has_all_tags && std::ranges::none_of(file_->samples, is_new) &&
           std::ranges::all_of(continuations_, begins_alike);
  }

  // Some scripts open a writer for each value, so that no file has all their tags.
  [[nodiscard]] bool has_a_file_for_each_value() const {
    const auto has_one_value = [](const TagCourse& tag) { return tag.latest->entries.size() == 1; };
    const auto was_curve = [](const Continuation& later) { return later.course->is_curve(); };
    return std::ranges::all_of(job_->tags(), has_one_value) && std::ranges::any_of(continuations_, was_curve);
  }

  // A script may write its graph or its settings with one writer, and at once again with the one that it trains with.
  [[nodiscard]] bool follows_preamble() const {
    return std::ranges::none_of(job_->tags(), holds_scalars, &TagCourse::latest) &&
           std::ranges::any_of(file_->samples, holds_scalars) && file_->opened() - job_->closed() < kSecondsOfLaunch;
  }

  // Scripts also log their settings as a text before training. Whether this file has no scalars yet, and logs such a
  // text with other content.
  [[nodiscard]] bool rewrites_preamble() const {
    const double training_began = job_->tags().front().began;
    const auto differs = [&](const Continuation& later) {
      const TagCourse& course = *later.course;
      return later.kind == Kind::kBeginsAgain && !course.is_curve() && course.began < training_began &&
             course.latest->fingerprint != later.track->fingerprint;
    };
    return std::ranges::none_of(file_->samples, holds_scalars) && std::ranges::any_of(continuations_, differs);
  }

  const JobCourse* job_;
  const FileContents* file_;
  std::vector<Continuation> continuations_;
};

}  // namespace

bool shows_rerun(const JobCourse& job, const FileContents& file) { return Evidence(job, file).shows_rerun(); }

bool shows_resume(const JobCourse& job, const JobCourse& since, const FileContents& file) {
  return Evidence(job, file).shows_resume(since);
}

}  // namespace runboard::host
