#include "trace_cache.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "formats/readers.h"
#include "runboard/http.h"

namespace runboard::profile {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxParsers = 2;
constexpr auto kTimeToCollect = 2s;
constexpr auto kTimeToRetry = 5s;
constexpr auto kLookForRoom = 20ms;

struct MadeWay {};

FileStamp stamp_of(const TraceFile& file) {
  if (const auto stamp = file.path.stamp()) return *stamp;
  throw NotFound(file.path.text() + " is gone");
}

}  // namespace

std::shared_ptr<const Profile> TraceCache::get(const TraceFile& file) {
  const auto entry = entry_of(file);
  std::unique_lock lock(mutex_);
  if (Clock::now() >= entry->failed_until) entry->failure = nullptr;
  if (!entry->profile && !entry->failure && !entry->is_loading) {
    entry->is_loading = true;
    entry->fraction = 0;
    waiting_.emplace_back(file, entry);
    if (parsers_ < (takes_turns_ ? 1 : kMaxParsers)) {
      host_.post(0ms, [this](Wake /*why*/) { load_waiting(); });
      ++parsers_;
    }
  }
  loaded_.wait_for(lock, StillWorking::kMoment, [&] { return !entry->is_loading; });
  entry->last_use = ++uses_;
  if (entry->failure) {
    // Whoever goes through many files must get past this one for as long as the others take.
    if (parsers_ > 0) entry->failed_until = Clock::now() + kTimeToRetry;
    std::rethrow_exception(entry->failure);
  }
  if (!entry->profile) throw StillWorking("Reading the profile", entry->fraction);
  entry->awaited_until = {};
  return entry->profile;
}

std::shared_ptr<Memo> TraceCache::summaries_of(const TraceFile& file) {
  const auto entry = entry_of(file);
  return {entry, &entry->summaries};
}

void TraceCache::keep_only(const Catalog& catalog) {
  std::set<std::string_view> listed;
  for (const auto& [name, run] : catalog.runs()) {
    for (const auto& [host, file] : run.traces) listed.insert(file.path.text());
  }
  std::vector<std::shared_ptr<Entry>> gone;  // Freed after the lock is.
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const auto& known) {
    const bool is_gone = !known.second->is_loading && !listed.contains(known.first.text());
    if (is_gone) gone.push_back(known.second);
    return is_gone;
  });
}

std::shared_ptr<TraceCache::Entry> TraceCache::entry_of(const TraceFile& file) {
  const auto stamp = stamp_of(file);
  const std::scoped_lock lock(mutex_);
  auto& entry = entries_[file.path];
  // A file that is still being written would otherwise start a parse with every request, and finish none.
  if (entry && (entry->stamp == stamp || entry->is_loading || Clock::now() < entry->awaited_until)) return entry;
  entry = std::make_shared<Entry>();
  entry->stamp = stamp;
  return entry;
}

void TraceCache::load_waiting() {
  std::unique_lock lock(mutex_);
  while (!waiting_.empty()) {
    const auto [file, entry] = std::move(waiting_.front());
    waiting_.pop_front();
    being_parsed_.push_back(entry.get());
    lock.unlock();
    const bool is_done = load(file, *entry);
    lock.lock();
    std::erase(being_parsed_, entry.get());
    if (is_done) continue;
    entry->bytes = 0;
    waiting_.emplace_front(file, entry);
    takes_turns_ = true;
    if (parsers_ > 1) break;
  }
  --parsers_;
  if (waiting_.empty()) takes_turns_ = false;
}

bool TraceCache::load(const TraceFile& file, Entry& entry) {
  std::shared_ptr<const Profile> profile;
  std::exception_ptr failure;
  try {
    auto trace = read_trace(file.path, file.format, [&](double fraction, std::size_t bytes) {
      if (host_.is_stopping()) throw HttpError(503, "runboard is stopping");
      if (bytes > budget_) throw Unreadable("the rest needs more memory than --profile_memory_bytes allows");
      entry.fraction = std::min(fraction, 1.0);
      make_room(entry, bytes);
    });
    const auto version = std::to_string(entry.stamp.size) + '-' + std::to_string(entry.stamp.modified_ns);
    profile = std::make_shared<const Profile>(std::move(trace), version);
    make_room(entry, profile->trace().bytes());
  } catch (const MadeWay&) {
    return false;
  } catch (...) {
    failure = std::current_exception();
  }

  const std::scoped_lock lock(mutex_);
  entry.profile = std::move(profile);
  entry.failure = failure;
  entry.is_loading = false;
  if (failure) {
    entry.bytes = 0;
    entry.failed_until = Clock::now() + kTimeToRetry;
  } else {
    entry.awaited_until = Clock::now() + kTimeToCollect;
    host_.post(kTimeToCollect, [this](Wake /*why*/) { evict(); });
  }
  entry.last_use = ++uses_;
  loaded_.notify_all();
  return true;
}

void TraceCache::make_room(Entry& entry, std::size_t bytes) {
  {
    const std::scoped_lock lock(mutex_);
    entry.bytes = bytes;
  }
  while (evict() > std::max(budget_, bytes) && !host_.is_stopping()) {
    std::unique_lock lock(mutex_);
    if (being_parsed_.front() != &entry) throw MadeWay();
    lock.unlock();
    std::this_thread::sleep_for(kLookForRoom);
  }
}

std::size_t TraceCache::evict() {
  std::vector<std::shared_ptr<const Profile>> evicted;  // Freed after the lock is.
  const std::scoped_lock lock(mutex_);
  std::size_t total = 0;
  std::vector<Entry*> loaded;
  for (const auto& [path, entry] : entries_) {
    total += entry->bytes;
    if (entry->profile) loaded.push_back(entry.get());
  }
  std::ranges::sort(loaded, {}, &Entry::last_use);
  if (parsers_ == 0 && !loaded.empty()) loaded.pop_back();
  for (Entry* stalest : loaded) {
    if (total <= budget_) break;
    if (Clock::now() < stalest->awaited_until) continue;
    total -= std::exchange(stalest->bytes, 0);
    evicted.push_back(std::move(stalest->profile));
  }
  return total;
}

}  // namespace runboard::profile
