// Tells people what went wrong while nobody looks at the page: alerts, and `runboard watch`.
#include "runboard/plugin.h"

#include <thread>

#include "runboard/detail/environment.h"
#include "runboard/detail/format.h"
#include "watch.h"

namespace runboard::alerts {
namespace {

using Texts = std::vector<std::string>;

constexpr Flag<Texts> kWebhooks{
    .name = "alert_webhook",
    .default_value = nullptr,
    .help = "Post each alert to this URL, as JSON that Slack shows. $RUNBOARD_ALERT_WEBHOOK is the default.",
    .is_secret = true};
constexpr Flag<Texts> kCommands{.name = "alert_command",
                                .default_value = nullptr,
                                .help = "Run this under sh -c for each alert, with the JSON on its standard input."};
constexpr Flag<Texts> kConditions{
    .name = "alert_when",
    .default_value = nullptr,
    .help = "Also alert when a job first meets this condition, such as 'val/loss < 0.5'."};
constexpr Flag<std::string> kPage{.name = "alert_page",
                                  .default_value = "",
                                  .help = "The URL at which people reach the page, for the links in alerts."};

constexpr std::string_view kUsualPage = "http://localhost:6006/";
constexpr std::chrono::seconds kAfterFailure{1};

std::vector<Receiver> receivers_of(const Host& host) {
  auto urls = host.flag(kWebhooks);
  if (const auto url = environment_variable("RUNBOARD_ALERT_WEBHOOK"); url && urls.empty()) urls.push_back(*url);
  std::vector<Receiver> receivers;
  try {
    for (const auto& url : urls) {
      if (!url.empty()) receivers.push_back(webhook_receiver(host, url));
    }
  } catch (const std::invalid_argument& fault) {
    throw FlagError(kWebhooks, fault.what());
  }
  for (const auto& command : host.flag(kCommands)) {
    if (!command.empty()) receivers.push_back(command_receiver(host, command));
  }
  return receivers;
}

Rules rules_of(const Host& host) {
  Rules rules{
      .conditions = host.flag(kConditions), .page_url = host.flag(kPage), .start_time = detail::seconds_since_1970()};
  if (rules.page_url.empty()) rules.page_url = host.page_url().empty() ? kUsualPage : host.page_url();
  const JobTable jobs(host.table<JobTableFunctions>(kJobTableId));
  for (const auto& condition : rules.conditions) {
    if (trim(condition).empty()) throw FlagError(kConditions, "expected a condition, such as 'val/loss < 0.5'");
    try {
      std::ignore = jobs.select(host.snapshot(), condition);
    } catch (const std::invalid_argument& fault) {
      throw FlagError(kConditions, fault.what());
    }
  }
  return rules;
}

class Alerts {
 public:
  static void describe(Description<Alerts>& plugin) {
    plugin.name("alerts").version("1.0").needs(RUNBOARD_ANNOTATIONS_ID).needs(RUNBOARD_PROCESS_ID).uses(kJobTableId);
    plugin.flag(kWebhooks).flag(kCommands).flag(kConditions).flag(kPage);
    plugin.program({.name = "watch",
                    .help = "Print findings as they arise, and send alerts.",
                    .parameters = {{"format", "text, which is the default, or json for an object a line."},
                                   {.name = "until_done",
                                    .help = "End when no job is live, with 3 if a finding is serious.",
                                    .is_switch = true}},
                    .follows = true},
                   &Alerts::watch_command);
  }

  explicit Alerts(Host host) : host_(host), receivers_(receivers_of(host)) {
    if (!JobTable::find(host)) {
      if (!receivers_.empty()) throw FlagError(kWebhooks, "alerts need the plugin hparams, which is not running");
      throw Decline("it needs the plugin hparams, which is not running");
    }
    rules_ = rules_of(host);
    if (!host.is_serving()) return;
    if (receivers_.empty() && !rules_.conditions.empty())
      throw FlagError(kConditions, "nobody would be told; add --alert_webhook or --alert_command");
    if (!receivers_.empty()) thread_ = std::jthread([this] { alert_while_serving(); });
  }

  void stop() { thread_ = {}; }

 private:
  void alert_while_serving() const {
    while (!host_.is_stopping()) {
      try {
        Alerter alerter(host_, receivers_, rules_);
        keep_surveying(host_, rules_.conditions, [&](const Survey& survey) {
          alerter.offer(survey);
          return true;
        });
      } catch (const std::exception& error) {
        host_.set_problem("Alerts have been interrupted: " + std::string(error.what()) + '.');
        std::this_thread::sleep_for(kAfterFailure);
      }
    }
  }

  [[nodiscard]] int watch_command(const Request& request) const {
    Alerter alerter(host_, receivers_, rules_);
    return watch(host_, request, rules_.conditions, alerter);
  }

  Host host_;
  std::vector<Receiver> receivers_;
  Rules rules_;
  std::jthread thread_;
};

}  // namespace
}  // namespace runboard::alerts

RUNBOARD_PLUGIN(runboard::alerts::Alerts)
