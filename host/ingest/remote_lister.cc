#include "host/ingest/remote_lister.h"

#include <algorithm>
#include <set>
#include <utility>

#include "host/base/sleep.h"
#include "host/base/threads.h"
#include "runboard/detail/backoff.h"

namespace runboard::host {
namespace {

using namespace std::chrono_literals;

// Listings are paid for by the request, so a long one is not repeated at once.
constexpr int kPausePerListing = 3;
constexpr auto kPauseWithoutReloading = 5s;

}  // namespace

RemoteLister::RemoteLister(std::span<const LogRoot> roots, std::chrono::milliseconds reload_interval,
                           RemoteFiles& remote, std::function<void()> on_news)
    : reload_interval_(reload_interval), remote_(&remote), on_news_(std::move(on_news)) {
  std::set<std::string> urls;
  for (const LogRoot& root : roots) {
    if (!is_url(root.path) || urls.contains(root.path)) continue;
    urls.insert(root.path);
    due_.emplace(Clock::now(), root.path);
  }
  if (!due_.empty()) thread_ = start_thread([this](const std::stop_token& stop) { follow(stop); });
}

void RemoteLister::follow(const std::stop_token& stop) {
  while (!due_.empty() && sleep_unless_stopped(due_.begin()->first - Clock::now(), stop)) {
    list(due_.extract(due_.begin()).mapped(), stop);
  }
}

void RemoteLister::list(const std::string& root, const std::stop_token& stop) {
  const auto began = Clock::now();
  const auto outcome = remote_->refresh(root, stop);
  const auto took = outcome.has_failed ? Clock::duration() : Clock::now() - began;
  if (outcome.has_news) on_news_();
  if (reload_interval_ == 0ms && outcome.has_files) return;
  const detail::Throttle listings{.factor = kPausePerListing,
                                  .shortest = reload_interval_ == 0ms ? kPauseWithoutReloading : reload_interval_};
  due_.emplace(Clock::now() + listings.pause_after(took), root);
}

}  // namespace runboard::host
