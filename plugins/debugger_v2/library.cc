#include "library.h"

#include <algorithm>
#include <chrono>

#include "dump_limits.h"
#include "runboard/detail/backoff.h"
#include "runboard/http.h"

namespace runboard::debugger_v2 {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Clock::duration kFollowEvery = std::chrono::milliseconds(250);
constexpr detail::Throttle kSearches{
    .factor = 1000, .shortest = std::chrono::seconds(1), .longest = std::chrono::minutes(1)};

}  // namespace

Library::Library(Host host) : host_(host) {
  search(0);  // So that the first listing of plugins knows of a dump in the usual place.
  thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

void Library::stop() { thread_ = {}; }

std::vector<FoundDump> Library::list() const {
  const std::scoped_lock lock(mutex_);
  return found_;
}

std::shared_ptr<const Dump> Library::open(std::string_view run) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(found_, run, &FoundDump::run);
  if (found == found_.end()) throw BadRequest("there is no dump for the run " + in_quotes(run));
  auto index = index_of(found->files);
  std::erase(indexes_, index);
  indexes_.push_back(index);
  return index;
}

std::shared_ptr<const Dump> Library::open_whole(std::string_view run) {
  const auto deadline = Clock::now() + kMaxWaitForIndex;
  std::shared_ptr<const Dump> dump;  // Held while waiting, so that it is not dropped half read.
  while (!host_.is_stopping() && Clock::now() < deadline) {
    dump = open(run);
    if (dump->has_caught_up()) return dump;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  throw HttpError(503, "the dump is still being read; ask again");
}

std::shared_ptr<Dump> Library::index_of(const DumpFiles& files) {
  const auto known = std::ranges::find(indexes_, files, &Dump::files);
  if (known != indexes_.end()) return *known;
  has_new_index_ = true;
  wake_.notify_one();
  return indexes_.emplace_back(std::make_shared<Dump>(files));
}

void Library::work(const std::stop_token& stop) {
  auto next_search = Clock::now();
  while (!stop.stop_requested()) {
    try {
      if (const auto began = Clock::now(); began >= next_search) {
        search(FolderWalk::kMaxDepth);
        next_search = Clock::now() + kSearches.pause_after(Clock::now() - began);
      }
      drop_stale();
      if (advance_all()) continue;
    } catch (const std::exception& error) {
      host_.warn(std::string("cannot follow the dumps: ") + error.what());
      next_search = Clock::now() + kSearches.longest;
      const std::scoped_lock lock(mutex_);
      indexes_.clear();  // One may be half changed. Those that are asked for are made again.
    }
    std::unique_lock lock(mutex_);
    const auto due = indexes_.empty() ? next_search : Clock::now() + kFollowEvery;
    wake_.wait_until(lock, stop, due, [this] { return std::exchange(has_new_index_, false); });
  }
}

void Library::search(std::size_t depth) {
  auto found = finder_.find(depth);
  const std::scoped_lock lock(mutex_);
  found_ = std::move(found);
  has_dumps_ = !found_.empty();
  std::erase_if(indexes_,
                [&](const auto& index) { return std::ranges::count(found_, index->files(), &FoundDump::files) == 0; });
  const auto usual = std::ranges::find(found_, kDefaultRun, &FoundDump::run);
  if (usual != found_.end()) std::ignore = index_of(usual->files);
}

// An index holds memory and open files. Outside advance_all, only a request can share one.
void Library::drop_stale() {
  const std::scoped_lock lock(mutex_);
  if (indexes_.size() <= kKeptIndexes) return;
  const auto usual = std::ranges::find(found_, kDefaultRun, &FoundDump::run);
  const auto is_unused = [&](const std::shared_ptr<Dump>& index) {
    return index.use_count() == 1 && (usual == found_.end() || usual->files != index->files());
  };
  const auto recent = indexes_.end() - kKeptIndexes;
  indexes_.erase(std::remove_if(indexes_.begin(), recent, is_unused), recent);
}

// Returns whether there may be more to read at once.
bool Library::advance_all() {
  std::unique_lock lock(mutex_);
  const auto indexes = indexes_;
  lock.unlock();

  bool is_behind = false;
  for (const auto& index : indexes) {
    if (index->is_outdated()) {
      const std::scoped_lock replacing(mutex_);
      std::ranges::replace(indexes_, index, std::make_shared<Dump>(index->files()));
      is_behind = true;
    } else {
      is_behind |= index->advance();
    }
  }
  return is_behind;
}

}  // namespace runboard::debugger_v2
