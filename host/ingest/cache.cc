#include "host/ingest/cache.h"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "host/base/log.h"
#include "host/base/threads.h"
#include "host/store/overflow.h"
#include "runboard/detail/backoff.h"

namespace runboard::host {
namespace {

using namespace std::chrono_literals;

constexpr auto kTimeToFinish = 2500ms;
constexpr auto kLookAgain = 200ms;
// An index is written whole, so that of a growing file is renewed rarely, and for a small part of the time.
constexpr std::chrono::steady_clock::duration kShortestRewriteInterval = 1min;
constexpr detail::Throttle kRewrites{.factor = 200, .shortest = kShortestRewriteInterval};

// No fault of the cache's folder, and so nothing to warn of.
struct GivenUp : std::runtime_error {
  GivenUp() : std::runtime_error("the entry was given up") {}
};

}  // namespace

Cache::Cache(CacheOptions options, std::function<bool()> is_loading)
    : options_(std::move(options)), is_loading_(std::move(is_loading)) {
  if (!is_on()) return;
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);  // Or a limit on the size of files would end a command.
  overflow::start(options_.directory, options_.memory_bytes);
  writer_ = start_thread([this](const std::stop_token& /*stop*/) { work(); });
}

Cache::~Cache() {
  const std::scoped_lock lock(mutex_);
  deadline_ = Clock::now() + kTimeToFinish;
  has_news_.notify_one();
}

CacheDraft Cache::draft(std::string path) const {
  return {std::move(path), [this](std::uint64_t bytes) {
            if (bytes > options_.max_bytes || Clock::now() > deadline_.load()) throw GivenUp();
          }};
}

void Cache::offer(const std::string& key, std::function<bool()> task) {
  if (!is_on()) return;
  const std::scoped_lock lock(mutex_);
  const bool was_waiting = static_cast<bool>(std::exchange(entries_[key].task, std::move(task)));
  if (was_waiting) return;
  ++offered_count_;
  if (offered_count_ == 1) has_news_.notify_one();
}

void Cache::work() {
  const auto is_ending = [this] { return deadline_.load() != Clock::time_point::max(); };
  std::unique_lock lock(mutex_);
  for (bool is_last = false; !is_last;) {
    has_news_.wait(lock, [&] { return offered_count_ > 0 || is_ending(); });
    is_last = has_news_.wait_for(lock, kLookAgain, is_ending);
    if ((!is_last && is_loading_()) || !write_those_due(lock, is_last)) continue;
    lock.unlock();
    prune_cache(options_.directory, options_.max_bytes);
    ::malloc_trim(0);  // What was written has left the heap.
    lock.lock();
  }
}

bool Cache::write_those_due(std::unique_lock<std::mutex>& lock, bool is_last) {
  bool has_written = false;
  for (auto next = entries_.begin(); next != entries_.end();) {
    Entry& entry = next->second;
    const auto began = Clock::now();
    if (began > deadline_.load()) break;
    if (!entry.task || (!is_last && began < entry.due)) {
      next = !entry.task && began >= entry.due ? entries_.erase(next) : std::next(next);
      continue;
    }
    const auto task = std::exchange(entry.task, nullptr);
    --offered_count_;
    lock.unlock();
    bool has_tried = true;
    attempt([&] { has_tried = task(); });
    lock.lock();
    if (has_tried) entry.due = Clock::now() + kRewrites.pause_after(Clock::now() - began);
    has_written = has_written || has_tried;
    ++next;
  }
  return has_written;
}

bool Cache::attempt(const Task& task) {
  try {
    task();
    return true;
  } catch (const GivenUp&) {
    return false;
  } catch (const std::exception& error) {
    if (has_warned_.test_and_set()) return false;
    log_warning(
        fmt::format("the cache cannot be written, so the next start reads all logs again ({}); try --cache_dir "
                    "or --no_cache",
                    error.what()));
    return false;
  }
}

}  // namespace runboard::host
