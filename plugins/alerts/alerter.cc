#include "alerter.h"

#include <algorithm>
#include <set>

namespace runboard::alerts {
namespace {

constexpr std::chrono::seconds kLongestFlush{70};
constexpr std::chrono::milliseconds kLookAtQueue{20};

}  // namespace

Alerter::Alerter(Host host, const std::vector<Receiver>& receivers, Rules rules)
    : host_(host), rules_(std::move(rules)) {
  for (const Receiver& receiver : receivers) {
    std::set<std::string> conditions(rules_.conditions.begin(), rules_.conditions.end());
    conditions.emplace();
    for (const std::string& condition : conditions)
      shown_.push_back(&channels_.emplace_back(host, receiver, condition, [this] { show_trouble(); }));
  }
}

// One channel's thread must not look at another that is gone.
Alerter::~Alerter() {
  const std::scoped_lock lock(mutex_);
  shown_.clear();
}

void Alerter::offer(const Survey& survey) {
  {
    const std::scoped_lock lock(mutex_);
    survey_trouble_ = survey.failure.empty() ? survey.unknown_name : "Alerts may be missing, since " + survey.failure;
  }
  for (Channel& channel : channels_) channel.offer(survey, rules_);
  show_trouble();
}

bool Alerter::flush() const {
  const auto deadline = std::chrono::steady_clock::now() + kLongestFlush;
  const auto is_worth_waiting = [](const Channel& channel) { return channel.has_unsent() && !channel.keeps_failing(); };
  while (std::ranges::any_of(channels_, is_worth_waiting) && !host_.is_stopping() &&
         std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(kLookAtQueue);
  return std::ranges::none_of(channels_, &Channel::has_unsent);
}

void Alerter::show_trouble() {
  const std::scoped_lock lock(mutex_);
  std::string all;
  const auto add = [&](const std::string& sentence) {
    if (all.find(sentence) == std::string::npos) all += (all.empty() ? "" : " ") + sentence;
  };
  for (const Channel* channel : shown_) add(channel->trouble());
  add(survey_trouble_);
  host_.set_problem(all);
}

}  // namespace runboard::alerts
