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

// Why nothing is printed although no job is live. Empty if there is no such reason.
std::string reason_to_wait(const Survey& survey, bool until_done) {
  if (survey.job_count == 0) return "waiting for the first job";
  if (!until_done || survey.live_count > 0 || survey.undecided.empty()) return "";
  return "waiting for " + in_quotes(survey.undecided.front()) + ", which is silent but may still be training";
}

}  // namespace

int watch(const Host& host, const Request& request, std::span<const std::string> conditions, Alerter& alerter) {
  Printer printer(detail::wants_json(request));
  const bool until_done = request.param("until_done") == "true";
  Survey last;
  std::string said;
  keep_surveying(host, conditions, [&](const Survey& survey) {
    last = survey;
    printer.print_news(survey);
    alerter.offer(survey);
    const auto reason = reason_to_wait(survey, until_done);
    if (!reason.empty() && reason != said) host.info(reason);
    said = reason;
    return !until_done || !survey.is_whole || survey.live_count > 0 || !reason.empty();
  });

  if (!alerter.flush()) host.warn("some alerts have not arrived; they are sent at the next start");
  if (std::ranges::any_of(last.events, &Event::is_serious)) return detail::kExitCodeIfSerious;
  if (!last.failure.empty()) throw std::runtime_error(last.failure);
  if (last.is_incomplete) throw std::runtime_error("some logs could not be read, so findings may be missing");
  return 0;
}

}  // namespace runboard::alerts
