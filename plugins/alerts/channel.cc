#include "channel.h"

#include <algorithm>

#include "message.h"
#include "runboard/detail/format.h"

namespace runboard::alerts {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostUnsent = 1000;

// A burst has ended after so long a quiet, or is cut off so long after it began.
constexpr auto kQuietOfBurst = 400ms;
constexpr auto kLongestBurst = 3s;
// Slack takes one message a second. After a few, a slow stream of alerts is gathered too.
constexpr auto kBetweenMessages = 1s;
constexpr std::size_t kPromptMessages = 5;
constexpr auto kPromptWindow = 1min;

}  // namespace

Channel::Channel(Host host, Receiver receiver, std::string condition, std::function<void()> on_trouble)
    : host_(host),
      receiver_(std::move(receiver)),
      condition_(std::move(condition)),
      on_trouble_(std::move(on_trouble)),
      thread_([this](const std::stop_token& stop) { deliver(stop); }) {}

bool Channel::take_ledger() {
  if (has_ledger_) return true;
  const auto name =
      detail::hash_as_text(std::string(host_.location()) + '\n' + receiver_.secret + '\n' + condition_) + ".json";
  const detail::DurableFile file(std::filesystem::path(host_.data_folder()) / "alerts" / name);
  try {
    if (host_.data_folder().empty()) throw std::runtime_error("this user has no home folder");
    lock_ = file.lock(detail::DurableFile::Wait::kNo);
    if (!lock_) return false;
    if (const auto text = file.read()) ledger_ = Ledger::parse(*text);
    file_ = file;
  } catch (const std::runtime_error& error) {
    storage_trouble_ = "Alerts are not remembered across restarts, since " + file.path().string() +
                       " cannot be used: " + error.what() + '.';
  }
  has_ledger_ = true;
  has_news_.notify_all();
  return true;
}

void Channel::save() {
  if (!file_) return;
  try {
    file_->replace(ledger_.text(), detail::DurableFile::kForOwner);
    storage_trouble_.clear();
  } catch (const std::system_error& error) {
    storage_trouble_ = "Alerts may be sent again after a restart: " + std::string(error.what()) + '.';
  }
}

void Channel::offer(const Survey& survey, const Rules& rules) {
  {
    const std::scoped_lock lock(mutex_);
    if (!take_ledger()) return;
    auto news = ledger_.take_news(survey, condition_, rules.start_time);
    std::ranges::stable_partition(news, &Event::is_serious);
    for (const Event* event : news) {
      if (ledger_.unsent.empty()) first_news_ = Clock::now();
      last_news_ = Clock::now();
      // Notices leave room for the serious ones.
      if (ledger_.unsent.size() < (event->is_serious() ? kMostUnsent : kMostUnsent / 2)) {
        ledger_.unsent.push_back(alert_of(*event, rules.page_url));
      } else {
        ++ledger_.dropped;
      }
    }
    if (ledger_.take_change()) save();
  }
  has_news_.notify_all();
  on_trouble_();
}

bool Channel::has_unsent() const {
  const std::scoped_lock lock(mutex_);
  return !ledger_.unsent.empty();
}

bool Channel::keeps_failing() const {
  const std::scoped_lock lock(mutex_);
  return backoff_.last() > 2s;
}

std::string Channel::trouble() const {
  const std::scoped_lock lock(mutex_);
  if (refusal_.empty()) return storage_trouble_;
  return receiver_.name + " is failing: " + refusal_ + ". runboard keeps the alerts, and tries again.";
}

Channel::Clock::time_point Channel::next_sending() const {
  const auto gathered = std::max(std::min(last_news_ + kQuietOfBurst, first_news_ + kLongestBurst), not_before_);
  const auto& recent = recent_messages_.at(std::ranges::any_of(ledger_.unsent, is_serious) ? 1 : 0);
  return recent.size() < kPromptMessages ? gathered : std::max(gathered, recent.front() + kPromptWindow);
}

void Channel::note_outcome(const std::optional<Refusal>& refusal, std::size_t count, std::uint64_t dropped) {
  if (refusal) {
    refusal_ = refusal->reason;
    not_before_ = Clock::now() + backoff_.next(refusal->retry_after);
    return;
  }
  const auto sent = std::span(ledger_.unsent).first(count);
  auto& recent = recent_messages_.at(std::ranges::any_of(sent, is_serious) ? 1 : 0);
  recent.push_back(Clock::now());
  if (recent.size() > kPromptMessages) recent.pop_front();
  ledger_.unsent.erase(ledger_.unsent.begin(), ledger_.unsent.begin() + std::ssize(sent));
  ledger_.dropped -= dropped;
  refusal_.clear();
  backoff_.reset();
  not_before_ = Clock::now() + kBetweenMessages;
  save();
}

void Channel::deliver(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (has_news_.wait(lock, stop, [this] { return !ledger_.unsent.empty(); }) && !stop.stop_requested() &&
         !host_.is_stopping()) {
    const auto count = ledger_.unsent.size();
    if (const auto due = next_sending(); Clock::now() < due) {
      has_news_.wait_until(lock, stop, due, [&] { return ledger_.unsent.size() != count; });
      continue;
    }
    const auto dropped = ledger_.dropped;
    const auto alerts = ledger_.unsent;
    lock.unlock();
    std::optional<Refusal> refusal;
    try {
      refusal = receiver_.send(message_of(alerts, dropped));
    } catch (const std::exception& error) {
      refusal = {.reason = error.what()};
    }
    lock.lock();
    if (refusal && host_.is_stopping()) return;
    note_outcome(refusal, count, dropped);
    lock.unlock();
    on_trouble_();
    lock.lock();
  }
}

}  // namespace runboard::alerts
