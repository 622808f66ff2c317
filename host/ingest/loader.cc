#include "host/ingest/loader.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "host/base/threads.h"
#include "runboard/detail/backoff.h"

namespace runboard::host {
namespace {

using namespace std::chrono_literals;

// A writer that flushes every record would otherwise have each published on its own.
constexpr auto kHintPause = 40ms;
constexpr auto kMissingRootInterval = 500ms;

// While they find nothing that no hint has told, scans are spaced to take this small a part of a core, up to a multiple
// of the interval.
constexpr int kIdlePausePerScan = 200;
constexpr int kMostIntervalsOfPause = 4;

std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::string ending_in_slash(const std::string& folder) { return folder.ends_with('/') ? folder : folder + '/'; }

bool lies_in(const std::string& path, const std::string& folder) {
  return path == folder || path.starts_with(ending_in_slash(folder));
}

FolderWatcher::Rank rank_of(const FoundRun& found, RunLoader& loader) {
  if (loader.has_grown()) return FolderWatcher::Rank::kGrowingRun;
  const bool is_sure =
      std::ranges::any_of(found.files, [](const FoundLog& log) { return log.claim.stands_alone == 0; });
  return is_sure || loader.has_runs() ? FolderWatcher::Rank::kRun : FolderWatcher::Rank::kMayBeRun;
}

std::unique_ptr<ThreadPool> readers_for_urls(const std::vector<LogRoot>& roots) {
  constexpr std::size_t kRemoteReaders = 16;  // They mostly wait for the network.
  if (std::ranges::none_of(roots, is_url, &LogRoot::path)) return nullptr;
  return std::make_unique<ThreadPool>(kRemoteReaders, Priority::kBackground);
}

}  // namespace

Loader::Loader(std::vector<LogRoot> roots, std::chrono::milliseconds reload_interval, Cache& cache, RemoteFiles& remote,
               std::function<Readers()> find_readers, Store& store)
    : roots_(std::move(roots)),
      reload_interval_(reload_interval),
      remote_(&remote),
      find_readers_(std::move(find_readers)),
      store_(&store),
      status_(store),
      cache_(&cache),
      remote_readers_(readers_for_urls(roots_)),
      lister_(roots_, reload_interval, remote, [this] { watcher_.hint(); }),
      scanner_(start_thread([this](const std::stop_token& stop) { follow(stop); })) {}

void Loader::follow(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const auto began = Clock::now();
    const auto cpu_before = thread_cpu_time();
    has_found_news_ = false;
    const bool is_waiting = scan(stop);
    const auto ended = Clock::now();

    auto next_scan = ended + reload_interval_;
    if (reload_interval_ == 0ms) {
      next_scan = Clock::time_point::max();  // A bucket's listing may still come, and is a hint.
    } else if (!has_found_news_) {
      const detail::Throttle scans{.factor = kIdlePausePerScan,
                                   .shortest = reload_interval_,
                                   .longest = kMostIntervalsOfPause * reload_interval_};
      next_scan = ended + scans.pause_after(thread_cpu_time() - cpu_before);
    }
    if (is_waiting && (reload_interval_ == 0ms || reload_interval_ > kMissingRootInterval)) {
      next_scan = ended + std::max<Clock::duration>(kMissingRootInterval, 10 * (ended - began));
    }
    while (Clock::now() < next_scan && !stop.stop_requested()) {
      Hints hints = watcher_.wait_until(written_folders_.empty() ? next_scan : Clock::now(), stop);
      // However busy the tree is, scans that hints ask for take at most a tenth of the time.
      if (hints.has_other_layout) next_scan = std::min(next_scan, ended + 10 * (ended - began));
      written_folders_.merge(hints.written_folders);
      refresh_written_runs();
      if (Clock::now() < next_scan || hints.has_other_layout) std::this_thread::sleep_for(kHintPause);
    }
  }
}

std::shared_ptr<RunLoader> Loader::loader_for(const FoundRun& found, std::shared_ptr<RunLoader> known,
                                              const std::stop_token& stop) {
  if (known && known->directory() == found.directory && known->is_alias() == found.is_alias) return known;
  if (known) known->remove();
  const LoadContext context{.store = store_,
                            .status = &status_,
                            .readers = found.directory.remote() != nullptr ? remote_readers_.get() : &readers_,
                            .cache = cache_,
                            .roots = roots_,
                            .is_read_once = reload_interval_ == 0ms,
                            .stop = stop};
  return std::make_shared<RunLoader>(context, found.name, found.directory, found.is_alias);
}

void Loader::watch(const FoundRun& found, RunLoader& run) {
  if (reload_interval_ != 0ms && found.directory.remote() == nullptr)
    watcher_.watch(found.directory.text(), rank_of(found, run));
}

bool Loader::scan(const std::stop_token& stop) {
  plugin_readers_ = find_readers_();
  auto former = std::exchange(runs_, {});
  runs_by_folder_.clear();
  std::set<std::pair<const RunLoader*, Depth>> updated;
  const auto on_folder = [this](const std::string& path) {
    if (reload_interval_ != 0ms) watcher_.watch(path, FolderWatcher::Rank::kFolder);
  };
  const auto on_run = [&](const FoundRun& found) {
    auto& run = runs_[found.name];
    if (!run) {
      auto known = former.extract(found.name);
      run = loader_for(found, known ? std::move(known.mapped()) : nullptr, stop);
    }
    watch(found, *run);
    const bool has_changed = run->update(found.files, found.depth);
    if (has_changed) {
      has_found_news_ = true;
      watch(found, *run);  // It may have earned a higher rank.
    }
    updated.emplace(run.get(), found.depth);
  };
  auto [problems, is_complete] =
      discover(roots_, *remote_, plugin_readers_, {.on_folder = on_folder, .on_run = on_run}, stop);
  if (stop.stop_requested()) return false;

  for (const auto& [name, run] : runs_) {
    for (const Depth depth : {Depth::kOwnFolder, Depth::kBelow}) {
      if (!updated.contains({run.get(), depth})) run->update({}, depth);
    }
  }
  for (auto& [name, run] : former) {
    // A folder that cannot be listed just now has not lost its runs.
    const bool is_hidden =
        std::ranges::any_of(problems, [&directory = run->directory().text()](const Problem& problem) {
          return problem.cause == Problem::Cause::kUnreadable && lies_in(directory, problem.path);
        });
    if (is_hidden) {
      runs_.emplace(name, std::move(run));
    } else {
      run->remove();
    }
  }
  for (const auto& [name, run] : runs_) runs_by_folder_.emplace(ending_in_slash(run->directory().text()), run.get());
  const bool is_waiting = std::ranges::find(problems, Problem::Cause::kWaiting, &Problem::cause) != problems.end();
  status_.set_folder_problems(std::move(problems));
  if (is_complete) status_.finish_scan();
  return is_waiting;
}

void Loader::refresh_written_runs() {
  if (written_folders_.empty()) return;
  // A folder may hold a run's own files, or those of a run above it.
  std::map<RunLoader*, std::set<std::string>> folders_by_run;
  for (const std::string& folder : std::exchange(written_folders_, {})) {
    const std::string path = ending_in_slash(folder);
    for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
      for (auto [each, end] = runs_by_folder_.equal_range(path.substr(0, slash + 1)); each != end; ++each)
        folders_by_run[each->second].insert(folder);
    }
  }
  for (auto& [run, own] : folders_by_run) {
    const std::string& directory = run->directory().text();
    if (run->is_backing_off()) {
      written_folders_.merge(own);
      continue;
    }
    run->refresh_below(own);
    if (!own.contains(directory)) continue;
    // A run that has lost all its files is left to the next scan.
    const auto files = list_logs(directory, roots_, run->is_alias() ? Readers() : plugin_readers_);
    if (files && !files->empty()) run->update(*files, Depth::kOwnFolder);
  }
}

}  // namespace runboard::host
