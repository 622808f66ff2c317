#include "status.h"

#include <algorithm>
#include <array>

#include "runboard/scalar_routes.h"

namespace runboard::hparams {
namespace {

// Writers flush every two minutes. A job that logs rarely is given as long as some of its points take.
constexpr double kLeastSecondsLive = 300;
constexpr double kPointsOfPatience = 10;
// An evaluation or a checkpoint may take a while.
constexpr double kLeastSecondsToDie = 1800;
// What a job writes at its end takes no longer than this.
constexpr double kSecondsOfEnding = 0.5;

Point last_of(const Series& series) { return series.at(series.size() - 1); }

class Evidence {
 public:
  Evidence(const Snapshot& snapshot, const Attempt& attempt, const Values& settings)
      : snapshot_(&snapshot), attempt_(&attempt), settings_(&settings), attributes_(snapshot.attributes(attempt.name)) {
    std::uint64_t most_points = 0;
    for (const Series& series : snapshot.series({.run = attempt.name, .each_attempt = true})) {
      // MLflow counts its samples of the machine as steps.
      if (series.size() == 0 || series.plugin() == kName || series.tag().starts_with("system/")) continue;
      const Point last = last_of(series);
      has_results_ = has_results_ || (series.holds_scalars() && last.step == 0);
      step = std::max(step, std::optional(last.step));
      if (series.size() <= most_points) continue;
      most_points = series.size();
      seconds_per_point_ = (last.wall_time - series.at(0).wall_time) / static_cast<double>(most_points);
    }
  }

  [[nodiscard]] std::string_view attribute(std::string_view key) const {
    const auto found = attributes_.find(key);
    return found != attributes_.end() ? found->second : std::string_view();
  }

  // add_hparams says "success" wherever in the script it is called, and Lightning calls it before each phase. So it
  // counts only after all points, and beside results.
  [[nodiscard]] std::string_view session_outcome(const Session* session) const {
    if (session == nullptr || !session->has_ended) return "";
    const auto ends = snapshot_->series(
        {.plugin = kName, .run = attempt_->name, .tag = "_hparams_/session_end_info", .each_attempt = true});
    const bool is_from_lightning = session->start_time == 0 && last_scalar("hp_metric");
    if (ends.empty() || is_from_lightning || last_of(ends.front()).wall_time + kSecondsOfEnding < attempt_->last_time)
      return "";
    if (session->status == "STATUS_FAILURE") return "died";
    return session->status == "STATUS_SUCCESS" && (session->start_time != 0 || has_results_) ? "finished" : "";
  }

  // Hugging Face's Trainer sums up when it ends. A job may be resumed after that.
  [[nodiscard]] bool has_summed_up() const {
    const auto summary =
        last_scalar("train/train_runtime") ? last_scalar("train/train_runtime") : last_scalar("train/train_loss");
    const auto loss = last_scalar("train/loss");
    return summary && last_scalar("train/epoch") && (!loss || summary->step >= loss->step);
  }

  [[nodiscard]] std::optional<std::int64_t> planned_steps() const {
    const auto declared = parse_number<std::int64_t>(attribute(RUNBOARD_PLANNED_STEPS));
    const double in_arguments = has_trainer_arguments() ? setting("max_steps") : 0;
    if (in_arguments > 0) return as_whole(in_arguments);
    return declared > 0 && declared >= step ? declared : std::nullopt;
  }

  [[nodiscard]] bool is_short_of_epochs() const {
    const auto epoch = has_trainer_arguments() && setting("max_steps") <= 0 ? last_scalar("train/epoch") : std::nullopt;
    constexpr double kRounding = 0.01;
    return epoch && last_scalar("train/loss") && epoch->value + kRounding < setting("num_train_epochs");
  }

  [[nodiscard]] double patience() const { return std::fmax(kLeastSecondsLive, kPointsOfPatience * seconds_per_point_); }

  // A format that holds points back says nothing if the job has event files too.
  [[nodiscard]] double quiet_seconds() const {
    const bool has_arguments_text =
        !snapshot_->series({.plugin = "text", .run = attempt_->name, .tag = "args/text_summary", .each_attempt = true})
             .empty();
    return has_arguments_text ? 0 : parse_number<double>(attribute(RUNBOARD_QUIET_SECONDS)).value_or(0);
  }

  std::optional<std::int64_t> step;

 private:
  [[nodiscard]] std::optional<Point> last_scalar(std::string_view tag) const {
    const auto series = scalars_of(*snapshot_, attempt_->name, tag);
    return series && series->size() > 0 ? std::optional(last_of(*series)) : std::nullopt;
  }

  [[nodiscard]] bool has_trainer_arguments() const {
    return settings_->contains("per_device_train_batch_size") && last_scalar("train/epoch");
  }

  [[nodiscard]] double setting(std::string_view name) const {
    const auto value = value_in(*settings_, name);
    return value && std::holds_alternative<double>(*value) ? std::get<double>(*value) : 0;
  }

  const Snapshot* snapshot_;
  const Attempt* attempt_;
  const Values* settings_;
  Attributes attributes_;
  double seconds_per_point_ = 0;
  bool has_results_ = false;
};

Status judge(const Evidence& evidence, const Session* session, double silence) {
  auto outcome = evidence.attribute(RUNBOARD_OUTCOME);
  if (outcome.empty()) outcome = evidence.session_outcome(session);
  if (outcome == "died") return Status::kDied;
  const auto planned = evidence.planned_steps();
  if (outcome == "finished" || evidence.has_summed_up() || (planned && evidence.step >= planned))
    return Status::kFinished;
  if (silence < evidence.patience()) return Status::kLive;
  const bool is_overdue = silence > std::max(kLeastSecondsToDie, evidence.quiet_seconds());
  return is_overdue && (planned || evidence.is_short_of_epochs()) ? Status::kDied : Status::kSilent;
}

}  // namespace

std::string_view name_of(Status status) {
  return std::array<std::string_view, 4>{"live", "finished", "died", "silent"}.at(static_cast<std::size_t>(status));
}

Standing standing_of(const Snapshot& snapshot, const Attempt& attempt, const Values& settings, const Session* session,
                     double now) {
  const Evidence evidence(snapshot, attempt, settings);
  const double silence = attempt.is_latest() ? now - attempt.last_time : HUGE_VAL;
  return {.step = evidence.step, .status = judge(evidence, session, silence)};
}

}  // namespace runboard::hparams
