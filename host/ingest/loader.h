// Keeps the store in step with the log directories, in the background, from construction to destruction.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "host/base/limits.h"
#include "host/base/thread_pool.h"
#include "host/ingest/discovery.h"
#include "host/ingest/load_status.h"
#include "host/ingest/remote_lister.h"
#include "host/ingest/run_loader.h"
#include "host/platform/folder_watcher.h"
#include "host/platform/resources.h"
#include "host/store/store.h"

namespace runboard::host {

class Loader {
 public:
  // Looks at everything again each `reload_interval`, or never if that is zero. `find_readers` is asked at each scan.
  Loader(std::vector<LogRoot> roots, std::chrono::milliseconds reload_interval, Cache& cache, RemoteFiles& remote,
         std::function<Readers()> find_readers, Store& store);

  // Returns at once. The destructor waits for the reads that are under way.
  void request_stop() {
    scanner_.request_stop();
    lister_.request_stop();
  }

 private:
  using Clock = std::chrono::steady_clock;

  void follow(const std::stop_token& stop);
  // Returns whether a log directory is still missing.
  bool scan(const std::stop_token& stop);
  [[nodiscard]] std::shared_ptr<RunLoader> loader_for(const FoundRun& found, std::shared_ptr<RunLoader> known,
                                                      const std::stop_token& stop);
  void watch(const FoundRun& found, RunLoader& run);
  void refresh_written_runs();

  std::vector<LogRoot> roots_;
  std::chrono::milliseconds reload_interval_;
  const RemoteFiles* remote_;
  std::function<Readers()> find_readers_;
  Store* store_;
  LoadStatus status_;
  Cache* cache_;
  ThreadPool readers_{usable_cores(), Priority::kBackground};
  std::unique_ptr<ThreadPool> remote_readers_;  // If a log directory is a URL.

  // These belong to the scanning thread.
  Readers plugin_readers_;
  FolderWatcher watcher_{kMaxWatchedFolders, [this](const std::string& folder, std::string_view name) {
                           return may_be_log(folder, name, roots_, plugin_readers_);
                         }};
  bool has_found_news_ = false;  // In the latest scan.
  std::set<std::string> written_folders_;
  std::map<std::string, std::shared_ptr<RunLoader>> runs_;
  std::unordered_multimap<std::string, RunLoader*> runs_by_folder_;  // Each ends in a slash.

  RemoteLister lister_;
  std::jthread scanner_;  // Last, so that it stops first. Its stop token ends the readers' jobs too.
};

}  // namespace runboard::host
