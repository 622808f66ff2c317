#include "status/job_progress.h"

#include <re2/re2.h>

#include <algorithm>
#include <ranges>

#include "settings/logged.h"

namespace runboard::hparams {
namespace {

// What a job writes at its end takes no longer than this.
constexpr double kSecondsOfEnding = 0.5;
constexpr double kRoundingOfEpochs = 0.01;
// An agent logs at the ends of episodes, and trains in whole batches.
constexpr double kShareOfTimesteps = 0.95;
constexpr std::size_t kEvaluationTags = 4;

Point last_of(const Series& series) { return series.at(series.size() - 1); }

bool matches(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

class Evidence {
 public:
  Evidence(const Snapshot& snapshot, const Attempt& attempt, const Values& settings)
      : snapshot_(&snapshot),
        attempt_(&attempt),
        settings_(&settings),
        attributes_(snapshot.attributes(attempt.name)),
        session_(session_of_attempt(snapshot, attempt.name)) {
    for (const Series& series : snapshot.series({.run = attempt.name, .each_attempt = true})) {
      // MLflow counts its samples of the machine as steps.
      if (series.size() == 0 || series.plugin() == kName || series.tag().starts_with("system/")) continue;
      if (series.is_derived()) continue;
      step_ = std::max(step_, std::optional(last_of(series).step));
      if (series.holds_scalars()) scalars_.push_back(series);
    }
    std::ranges::stable_sort(scalars_, std::greater{}, &Series::size);
    // Transformers logs its epoch a little more often than its loss, which says more.
    const auto loss = std::ranges::find_if(scalars_, [&](const Series& series) {
      return 2 * series.size() > scalars_.front().size() && lower_case(series.tag()).ends_with("loss");
    });
    if (loss != scalars_.end()) std::iter_swap(scalars_.begin(), loss);
  }

  [[nodiscard]] JobProgress progress() const {
    JobProgress progress{
        .outcome = outcome(), .shortfall = shortfall(), .step = step_, .quiet_seconds = quiet_seconds()};
    if (scalars_.empty()) return progress;
    const Series& lead = scalars_.front();
    const auto gaps = static_cast<double>(std::max<std::uint64_t>(lead.size(), 2) - 1);
    progress.lead_tag = lead.tag();
    progress.lead_step = last_of(lead).step;
    progress.lead_points = lead.size();
    progress.seconds_per_point = (last_of(lead).wall_time - lead.at(0).wall_time) / gaps;
    progress.longest_pause = longest_pause();
    progress.may_end_early = has_early_stopping() || has_tested();
    progress.ends_with_validation = ends_with_validation();
    progress.length_settings = length_settings();
    return progress;
  }

 private:
  [[nodiscard]] std::optional<JobStatus> outcome() const {
    auto logged = attribute(RUNBOARD_OUTCOME);
    if (logged.empty()) logged = session_outcome();
    if (logged == "died") return JobStatus::kDied;
    const auto planned = planned_steps();
    const bool has_finished =
        logged == "finished" || has_summed_up() || (planned && step_ >= planned) ||
        (timesteps() > 0 && static_cast<double>(step_.value_or(0)) >= kShareOfTimesteps * timesteps());
    return has_finished ? std::optional(JobStatus::kFinished) : std::nullopt;
  }

  [[nodiscard]] std::optional<Shortfall> shortfall() const {
    const auto reached = static_cast<double>(step_.value_or(0));
    if (const auto planned = planned_steps()) return {{Death::kShortOfSteps, reached, static_cast<double>(*planned)}};
    if (timesteps() > 0) return {{Death::kShortOfSteps, reached, timesteps()}};
    if (!has_trainer_arguments() || !last_scalar("train/loss")) return std::nullopt;
    const double epoch = last_scalar("train/epoch").value_or(Point()).value;
    const double epochs = setting("num_train_epochs");
    if (epoch + kRoundingOfEpochs < epochs) return {{Death::kShortOfEpochs, epoch, epochs}};
    return std::nullopt;
  }

  // add_hparams says "success" wherever in the script it is called, and Lightning calls it before each phase. So it
  // counts only after all points, and beside results.
  [[nodiscard]] std::string_view session_outcome() const {
    if (!session_ || !session_->has_ended) return "";
    const auto ends = snapshot_->series(
        {.plugin = kName, .run = attempt_->name, .tag = "_hparams_/session_end_info", .each_attempt = true});
    const bool is_from_lightning = session_->start_time == 0 && last_scalar("hp_metric");
    if (ends.empty() || is_from_lightning || last_of(ends.front()).wall_time + kSecondsOfEnding < attempt_->last_time)
      return "";
    if (session_->status == "STATUS_FAILURE") return "died";
    const bool has_results = std::ranges::any_of(scalars_, [](const Series& each) { return last_of(each).step == 0; });
    return session_->status == "STATUS_SUCCESS" && (session_->start_time != 0 || has_results) ? "finished" : "";
  }

  // Hugging Face's Trainer sums up when it ends. A job may be resumed after that.
  [[nodiscard]] bool has_summed_up() const {
    const auto runtime = last_scalar("train/train_runtime");
    const auto summary = runtime || !last_scalar("train/epoch") ? runtime : last_scalar("train/train_loss");
    const auto loss = last_scalar("train/loss");
    return summary && (!loss || summary->step >= loss->step);
  }

  [[nodiscard]] std::optional<std::int64_t> planned_steps() const {
    const auto declared = parse_number<std::int64_t>(attribute(RUNBOARD_PLANNED_STEPS));
    const double in_arguments = has_trainer_arguments() ? setting("max_steps") : 0;
    if (in_arguments > 0) return as_whole(in_arguments);
    return declared > 0 && declared >= step_ ? declared : std::nullopt;
  }

  // CleanRL's declared length, or 0.
  [[nodiscard]] double timesteps() const { return last_scalar("charts/SPS") ? setting("total_timesteps") : 0; }

  // A format that holds points back says nothing if the job has event files too.
  [[nodiscard]] double quiet_seconds() const {
    const bool has_arguments_text =
        !snapshot_->series({.plugin = "text", .run = attempt_->name, .tag = "args/text_summary", .each_attempt = true})
             .empty();
    return has_arguments_text ? 0 : parse_number<double>(attribute(RUNBOARD_QUIET_SECONDS)).value_or(0);
  }

  // Training stands still for an evaluation, which is logged under the rarest tags.
  [[nodiscard]] double longest_pause() const {
    const Series& lead = scalars_.front();
    double longest = 0;
    for (const Series& rare : scalars_ | std::views::reverse | std::views::take(kEvaluationTags)) {
      for (const Point& point : rare.points({.first = std::max<std::uint64_t>(rare.size(), 2) - 2})) {
        const auto around = lead.points({.first = std::max<std::uint64_t>(lead.seek(point.step), 1) - 1, .count = 3});
        for (std::size_t index = 1; index < around.size(); ++index)
          longest = std::fmax(longest, around[index].wall_time - around[index - 1].wall_time);
      }
    }
    return longest;
  }

  [[nodiscard]] bool has_early_stopping() const {
    static const RE2 kEarlyStopping("(?i)(^|[._/])patience$|early_?stop");
    return std::ranges::any_of(*settings_, [](const auto& each) {
      const auto text = lower_case(text_of(each.second));
      // A model's `early_stopping` is about beam search, and is usually off.
      return text != "false" && text != "0" && text != "none" && text != "null" && matches(each.first, kEarlyStopping);
    });
  }

  [[nodiscard]] bool has_tested() const {
    static const RE2 kClosing("(?i)(^|[^a-z])(test|final)([^a-z]|$)");
    const Point end = last_of(scalars_.front());
    return std::ranges::any_of(scalars_ | std::views::drop(1), [&](const Series& series) {
      if (series.size() != 1 || scalars_.front().size() == 1 || !matches(series.tag(), kClosing)) return false;
      const Point test = series.at(0);
      return test.wall_time >= end.wall_time || test.step >= end.step;
    });
  }

  [[nodiscard]] bool ends_with_validation() const {
    static const RE2 kHeldOut("(?i)(^|[^a-z])(e?val(id(ation)?)?|test|dev)([^a-z]|$)");
    const double end = last_of(scalars_.front()).wall_time;
    return std::ranges::any_of(scalars_, [&](const Series& series) {
      return last_of(series).wall_time + kSecondsOfEnding >= end && matches(series.tag(), kHeldOut);
    });
  }

  [[nodiscard]] std::string length_settings() const {
    static const RE2 kLength(
        "(?i)(^|[._/])((max|num|n|total|train|training)_?)*(epochs|steps|timesteps|iters?|iterations)$|batch_?size$");
    static const RE2 kInterval("(?i)warm|log|eval|save|val|check|decay");
    std::string all;
    const auto add = [&](const Values& values) {
      for (const auto& [name, value] : values) {
        if (matches(name, kLength) && !matches(name, kInterval)) all += name + '=' + text_of(value) + ' ';
      }
    };
    add(*settings_);
    if (session_) add(session_->hparams);
    return all;
  }

  [[nodiscard]] std::string_view attribute(std::string_view key) const {
    const auto found = attributes_.find(key);
    return found != attributes_.end() ? found->second : std::string_view();
  }

  [[nodiscard]] std::optional<Point> last_scalar(std::string_view tag) const {
    const auto series = scalars_of(*snapshot_, attempt_->name, tag);
    return series && series->size() > 0 ? std::optional(last_of(*series)) : std::nullopt;
  }

  [[nodiscard]] bool has_trainer_arguments() const {
    return settings_->contains("per_device_train_batch_size") && last_scalar("train/epoch");
  }

  [[nodiscard]] double setting(std::string_view name) const {
    const auto value = value_in(*settings_, name);
    return value ? parse_number<double>(text_of(*value)).value_or(0) : 0;
  }

  const Snapshot* snapshot_;
  const Attempt* attempt_;
  const Values* settings_;
  Attributes attributes_;
  std::optional<Session> session_;
  std::vector<Series> scalars_;  // The lead, and then the longest first.
  std::optional<std::int64_t> step_;
};

}  // namespace

JobProgress progress_of(const Snapshot& snapshot, const Attempt& attempt, const Values& settings) {
  return Evidence(snapshot, attempt, settings).progress();
}

}  // namespace runboard::hparams
