// Lists the log directories that are URLs, on a thread of its own, so that a slow network holds up no local folder.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <thread>

#include "host/ingest/discovery.h"
#include "host/ingest/remote_files.h"

namespace runboard::host {

class RemoteLister {
 public:
  // With a `reload_interval` of zero, a root is listed until it has files. `on_news` is called on the lister's thread.
  RemoteLister(std::span<const LogRoot> roots, std::chrono::milliseconds reload_interval, RemoteFiles& remote,
               std::function<void()> on_news);

  void request_stop() { thread_.request_stop(); }

 private:
  using Clock = std::chrono::steady_clock;

  void follow(const std::stop_token& stop);
  void list(const std::string& root, const std::stop_token& stop);

  std::chrono::milliseconds reload_interval_;
  RemoteFiles* remote_;
  std::function<void()> on_news_;
  std::multimap<Clock::time_point, std::string> due_;
  std::jthread thread_;
};

}  // namespace runboard::host
