#include "host/ingest/cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/log.h"
#include "host/base/threads.h"
#include "host/ingest/cache_folder.h"

namespace runboard::host {
namespace {

using namespace std::chrono_literals;

constexpr auto kTimeToFinish = 2500ms;
constexpr auto kLookAgain = 200ms;
// An entry is written whole, so that of a growing file is renewed rarely, and for a small part of the time.
constexpr std::chrono::steady_clock::duration kShortestRewriteInterval = 1min;
constexpr int kRestPerWrite = 200;

// No fault of the cache's folder, and so nothing to warn of.
struct GivenUp : std::runtime_error {
  GivenUp() : std::runtime_error("the entry was given up") {}
};

}  // namespace

Cache::Cache(CacheOptions options, std::function<bool()> is_loading)
    : options_(std::move(options)), is_loading_(std::move(is_loading)) {
  if (!options_.directory.empty()) writer_ = start_thread([this](const std::stop_token& /*stop*/) { work(); });
}

Cache::~Cache() {
  const std::scoped_lock lock(mutex_);
  deadline_ = Clock::now() + kTimeToFinish;
  has_news_.notify_one();
}

bool Cache::load(const std::string& path, const std::function<bool(ArchiveReader&)>& restore) const {
  try {
    return !options_.directory.empty() && read_cache_entry(options_.directory, path, restore);
  } catch (const std::runtime_error&) {
    return false;
  }
}

void Cache::offer(const std::string& path, Offer offer) {
  if (options_.directory.empty()) return;
  const std::scoped_lock lock(mutex_);
  const bool was_waiting = static_cast<bool>(std::exchange(entries_[path].offer, std::move(offer)));
  if (!was_waiting && offered_count_++ == 0) has_news_.notify_one();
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
    lock.lock();
  }
}

bool Cache::write_those_due(std::unique_lock<std::mutex>& lock, bool is_last) {
  bool has_written = false;
  for (auto next = entries_.begin(); next != entries_.end();) {
    auto& [path, entry] = *next;
    const auto began = Clock::now();
    if (began > deadline_.load()) break;
    if (!entry.offer || (!is_last && began < entry.due)) {
      next = !entry.offer && began >= entry.due ? entries_.erase(next) : std::next(next);
      continue;
    }
    const Offer offer = std::exchange(entry.offer, nullptr);
    --offered_count_;
    lock.unlock();
    const Saver save = offer();
    if (save) write(path, save);
    lock.lock();
    if (save) entry.due = Clock::now() + std::max(kShortestRewriteInterval, kRestPerWrite * (Clock::now() - began));
    has_written = has_written || save;
    ++next;
  }
  return has_written;
}

void Cache::write(const std::string& path, const Saver& save) {
  try {
    write_cache_entry(options_.directory, path, save, [this](std::uint64_t bytes) {
      if (bytes > options_.max_bytes || Clock::now() > deadline_.load()) throw GivenUp();
    });
  } catch (const GivenUp&) {
    return;
  } catch (const std::runtime_error& error) {
    if (std::exchange(has_warned_, true)) return;
    log_warning(
        fmt::format("the cache cannot be written, so the next start reads all logs again ({}); try --cache_dir "
                    "or --no_cache",
                    error.what()));
  }
}

}  // namespace runboard::host
