#include "host/ingest/loader.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "host/base/threads.h"

namespace runboard::host {
namespace {

using namespace std::chrono_literals;

// A writer that flushes every record would otherwise have each published on its own.
constexpr auto kHintPause = 40ms;
constexpr auto kMissingRootInterval = 500ms;

// While nothing changes, scans are spaced to take this small a part of a core, up to a multiple of the interval.
constexpr int kIdleRestPerScan = 200;
constexpr int kMostIntervalsOfRest = 4;

std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

bool lies_in(const std::string& path, const std::string& folder) {
  return path == folder || path.starts_with(folder.ends_with('/') ? folder : folder + '/');
}

std::unique_ptr<ThreadPool> readers_for_urls(const std::vector<LogRoot>& roots) {
  constexpr std::size_t kRemoteReaders = 16;  // They mostly wait for the network.
  if (std::ranges::none_of(roots, is_url, &LogRoot::path)) return nullptr;
  return std::make_unique<ThreadPool>(kRemoteReaders, Priority::kBackground);
}

}  // namespace

Loader::Loader(std::vector<LogRoot> roots, std::chrono::milliseconds reload_interval, CacheOptions cache,
               RemoteFiles& remote, Store& store)
    : roots_(std::move(roots)),
      reload_interval_(reload_interval),
      remote_(&remote),
      store_(&store),
      status_(store),
      cache_(std::move(cache), [&store] { return store.snapshot()->progress.has_value(); }),
      remote_readers_(readers_for_urls(roots_)),
      lister_(roots_, reload_interval, remote, [this] { watcher_.hint(); }),
      scanner_(start_thread([this](const std::stop_token& stop) { follow(stop); })) {}

void Loader::follow(const std::stop_token& stop) {
  for (std::uint64_t version = 0; !stop.stop_requested();) {
    const auto began = Clock::now();
    const auto cpu_before = thread_cpu_time();
    const bool is_waiting = scan(stop);
    const auto ended = Clock::now();

    auto next_scan = ended + reload_interval_;
    if (reload_interval_ == 0ms) {
      next_scan = Clock::time_point::max();  // A bucket's listing may still come, and is a hint.
    } else if (const auto now = store_->snapshot()->version; std::exchange(version, now) == now) {
      next_scan = ended + std::clamp<Clock::duration>(kIdleRestPerScan * (thread_cpu_time() - cpu_before),
                                                      reload_interval_, kMostIntervalsOfRest * reload_interval_);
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

bool Loader::scan(const std::stop_token& stop) {
  auto former = std::exchange(runs_, {});
  const auto on_folder = [this](const std::string& path) {
    if (reload_interval_ != 0ms) watcher_.watch(path);
  };
  const auto on_run = [&](FoundRun found) {
    auto known = former.extract(found.name);
    auto run = known ? std::move(known.mapped()) : nullptr;
    if (run && run->directory() != found.directory) std::exchange(run, nullptr)->remove();
    if (!run) {
      ThreadPool* readers = found.directory.remote() != nullptr ? remote_readers_.get() : &readers_;
      const LoadContext context{
          .store = store_, .status = &status_, .readers = readers, .cache = &cache_, .stop = stop};
      run = std::make_shared<RunLoader>(context, found.name, std::move(found.directory));
    }
    run->update(found.files);
    runs_.emplace(std::move(found.name), std::move(run));
  };
  auto [problems, is_complete] = discover(roots_, *remote_, {.on_folder = on_folder, .on_run = on_run}, stop);
  if (stop.stop_requested()) return false;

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
  const bool is_waiting = std::ranges::find(problems, Problem::Cause::kWaiting, &Problem::cause) != problems.end();
  status_.set_folder_problems(std::move(problems));
  if (is_complete) status_.finish_scan();
  return is_waiting;
}

void Loader::refresh_written_runs() {
  if (written_folders_.empty()) return;
  const auto folders = std::exchange(written_folders_, {});
  for (const auto& [name, run] : runs_) {
    const std::string& directory = run->directory().text();
    if (!folders.contains(directory)) continue;
    if (run->is_resting()) {
      written_folders_.insert(directory);
      continue;
    }
    // A run that has lost all its files is left to the next scan.
    if (const auto files = list_event_files(directory, roots_); files && !files->empty()) run->update(*files);
  }
}

}  // namespace runboard::host
