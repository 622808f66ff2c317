#include "watch.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "runboard/detail/console.h"

namespace runboard::alerts {
namespace {

class Printer {
 public:
  explicit Printer(bool as_json) : as_json_(as_json) {}

  void print_news(const Survey& survey) {
    for (const Event& event : survey.events) {
      const bool is_end = event.source == "alerts" && event.kind == kEnded;
      // A finding without a step, such as damage, is told from others by its words.
      auto place = event.step ? std::to_string(*event.step) + event.tag.value_or("") : event.text;
      if (event.kind == kCondition) place.clear();
      const bool is_new = printed_.emplace(event.launch, event.topic, event.severity, place).second;
      if (!is_new || (is_end && (is_first_look_ || as_json_))) continue;
      Json json;
      json.object([&] { event.write(json); });
      const auto label = is_end ? kEnded : name_of(event.severity);
      detail::print(as_json_ ? json.take() + '\n' : detail::line_of(label, event.attempt, event.text));
    }
    is_first_look_ = false;
  }

 private:
  bool as_json_;
  bool is_first_look_ = true;
  std::set<std::tuple<std::string, std::string, Severity, std::string>> printed_;
};

}  // namespace

int watch(const Host& host, const Request& request, std::span<const std::string> conditions, Alerter& alerter) {
  Printer printer(detail::wants_json(request));
  const bool until_done = request.param("until_done") == "true";
  std::set<std::uint64_t> seen_live;
  Survey last;
  bool has_said_waiting = false;
  keep_surveying(host, conditions, [&](const Survey& survey) {
    last = survey;
    printer.print_news(survey);
    alerter.offer(survey);
    if (survey.job_count == 0 && !has_said_waiting) {
      host.info("waiting for the first job");
      has_said_waiting = true;
    }
    seen_live.insert(survey.live.begin(), survey.live.end());
    // One that falls silent short of its length is either pausing or dead, and the exit code depends on which.
    const bool is_undecided = std::ranges::any_of(survey.overdue, [&](auto id) { return seen_live.contains(id); });
    const bool is_done = survey.is_whole && survey.job_count > 0 && survey.live.empty() && !is_undecided;
    return !until_done || !is_done;
  });

  if (!alerter.flush()) host.warn("some alerts have not arrived; they are sent at the next start");
  if (std::ranges::any_of(last.events, &Event::is_serious)) return detail::kExitCodeIfSerious;
  if (!last.failure.empty()) throw std::runtime_error(last.failure);
  if (last.is_incomplete) throw std::runtime_error("some logs could not be read, so findings may be missing");
  return 0;
}

}  // namespace runboard::alerts
