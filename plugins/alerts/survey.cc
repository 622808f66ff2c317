#include "survey.h"

#include <chrono>
#include <cmath>
#include <map>
#include <thread>

#include "runboard/detail/backoff.h"
#include "runboard/detail/format.h"
#include "runboard/http.h"
#include "runboard/scalar_routes.h"

namespace runboard::alerts {
namespace {

using namespace std::chrono_literals;

constexpr auto kWaitForAnnotators = 500ms;
constexpr auto kLookForChange = 25ms;
constexpr auto kLongestGap = 5s;  // A job ends and dies by time alone.
constexpr unsigned kTellingPoints = 3;
constexpr int kTellingDigits = 9;
constexpr detail::Throttle kLooks{.factor = 3, .longest = 1s};

class Surveyor {
 public:
  Surveyor(const Host& host, std::span<const std::string> conditions, const Annotations& annotations)
      : snapshot_(host.snapshot()) {
    survey_.is_whole = !annotations.is_pending;
    survey_.failure = annotations.failure;
    for (const Attempt& attempt : snapshot_.attempts()) attempts_.emplace(attempt.id, attempt);
    const JobTable jobs(host.table<JobTableFunctions>(kJobTableId));
    for (const JobStanding& standing : jobs.standings(snapshot_)) standings_.emplace(standing.attempt_id, standing);
    survey_.job_count = standings_.size();

    for (const JobAnnotation& each : annotations.items) {
      if (each.severity != Severity::kMark) add(each, each.source + ' ' + each.kind);
    }
    for (const auto& [id, standing] : standings_) add_end(standing);
    for (const std::string& condition : conditions) {
      const auto selected = jobs.select(snapshot_, condition);
      for (const auto id : selected.attempt_ids) add_condition(standings_.at(id), condition);
      if (!selected.unknown_name.empty() && survey_.job_count > 0)
        survey_.unknown_name = "In --alert_when " + in_quotes(condition) + ", " + selected.unknown_name;
    }
  }

  [[nodiscard]] Survey take() && { return std::move(survey_); }

 private:
  void add(const JobAnnotation& annotation, std::string topic) {
    const auto found = attempts_.find(annotation.attempt_id);
    if (found == attempts_.end()) return;
    const Attempt& attempt = found->second;
    Event event{annotation, std::string(attempt.run.name) + '\n' + std::to_string(attempt.number), std::move(topic)};
    // Logs that were deleted and written anew are another launch.
    if (std::isfinite(attempt.start_time)) event.launch += '\n' + std::to_string(std::llround(attempt.start_time));
    const bool has_times = std::isfinite(annotation.wall_time);
    const auto standing = standings_.find(attempt.id);
    if (!std::isfinite(attempt.start_time) && standing != standings_.end())
      event.launch += first_values(attempt, view(standing->second.lead_tag), annotation);
    event.onset = has_times ? annotation.wall_time : static_cast<double>(annotation.step.value_or(0));
    event.horizon =
        has_times || standing == standings_.end() ? attempt.last_time : static_cast<double>(standing->second.step);
    survey_.events.push_back(std::move(event));
  }

  // Without times, they are what tells one launch from the next. Points after the event must not change them.
  [[nodiscard]] std::string first_values(const Attempt& attempt, std::string_view tag,
                                         const JobAnnotation& event) const {
    if (tag.empty()) return "";
    const auto lead = snapshot_.series({.plugin = kScalarType, .run = attempt.name, .tag = tag, .each_attempt = true});
    if (lead.empty()) return "";
    std::string values;
    for (const Point& point : lead.front().points({.count = event.kind == kCondition ? 1U : kTellingPoints})) {
      if (point.step <= event.step) values += '\n' + detail::rounded(point.value, kTellingDigits);
    }
    return values;
  }

  [[nodiscard]] JobAnnotation at_last_step(const JobStanding& standing, std::string_view kind) const {
    const Attempt& attempt = attempts_.at(standing.attempt_id);
    Annotation last{.kind = std::string(kind), .wall_time = attempt.last_time};
    if (standing.lead_tag.data != nullptr) {
      last.tag = view(standing.lead_tag);
      last.step = standing.lead_step;
    }
    last.details.field("status", name_of(standing.status));
    return JobAnnotation(
        {str("alerts"), str(attempt.run.name), str(attempt.name), attempt.id, attempt.number, last.plain()});
  }

  void add_end(const JobStanding& standing) {
    if (standing.status == JobStatus::kLive) ++survey_.live_count;
    if (standing.is_undecided != 0) survey_.undecided.emplace_back(attempts_.at(standing.attempt_id).name);
    if (standing.status == JobStatus::kLive || standing.is_undecided != 0 || standing.has_step == 0) return;
    // Health's finding says more.
    const auto is_its_death = [&](const Event& event) {
      return event.attempt_id == standing.attempt_id && event.kind == "stall";
    };
    if (standing.status == JobStatus::kDied && std::ranges::any_of(survey_.events, is_its_death)) return;
    JobAnnotation end = at_last_step(standing, kEnded);
    const auto* verb = standing.status == JobStatus::kSilent ? "stopped logging" : "finished";
    if (standing.status == JobStatus::kDied) verb = "died";
    end.text = "It has " + std::string(verb) + " at step " + detail::with_commas(standing.step) + '.';
    add(end, std::string(kEnded));
  }

  void add_condition(const JobStanding& standing, const std::string& condition) {
    JobAnnotation met = at_last_step(standing, kCondition);
    met.text = "At step " + detail::with_commas(standing.step) + ", it meets the condition " + condition + '.';
    met.details.field("condition", condition);
    add(met, condition);
  }

  Snapshot snapshot_;
  Survey survey_;
  std::map<std::uint64_t, Attempt> attempts_;
  std::map<std::uint64_t, JobStanding> standings_;
};

bool is_ready(const Host& host, const Snapshot& snapshot) { return host.load_state(snapshot) != LoadState::kLoading; }

}  // namespace

void keep_surveying(const Host& host, std::span<const std::string> conditions,
                    const std::function<bool(const Survey&)>& look) {
  using Clock = std::chrono::steady_clock;
  std::uint64_t seen = 0;
  auto earliest = Clock::now();
  auto latest = earliest;
  for (; !host.is_stopping(); std::this_thread::sleep_for(kLookForChange)) {
    const auto began = Clock::now();
    const Snapshot snapshot = host.snapshot();
    const bool is_due = began >= (snapshot.version() > seen ? earliest : latest);
    if (!is_due || !is_ready(host, snapshot)) continue;
    seen = snapshot.version();
    Survey survey = Surveyor(host, conditions, read_annotations(host, kWaitForAnnotators)).take();
    if (!is_ready(host, host.snapshot()) || host.is_stopping()) continue;
    survey.is_incomplete = host.load_state(snapshot) == LoadState::kIncomplete;
    if (!look(survey)) return;
    earliest = Clock::now() + kLooks.pause_after(Clock::now() - began);
    latest = survey.is_whole ? Clock::now() + kLongestGap : Clock::now();
  }
}

}  // namespace runboard::alerts
