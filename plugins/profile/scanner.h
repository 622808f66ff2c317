// Keeps the catalog fresh in the background. Any thread may call it.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>

#include "catalog.h"
#include "runboard/host.h"

namespace runboard::profile {

class Scanner {
 public:
  // Told of each new catalog, before any request gets it.
  using Listener = std::function<void(const Catalog&)>;

  Scanner(Host host, Listener on_scan);

  // Waits only for the very first scan.
  [[nodiscard]] std::shared_ptr<const Catalog> current();
  // Scans first, unless that was done a moment ago or takes long.
  [[nodiscard]] std::shared_ptr<const Catalog> recent();
  // Scans first.
  std::shared_ptr<const Catalog> rescan();

  // Never blocks.
  [[nodiscard]] bool has_runs() const { return has_runs_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Scan {
    std::shared_ptr<const Catalog> catalog;
    Clock::time_point began;
    Clock::duration took{};
  };

  [[nodiscard]] Scan latest();
  // Gives a scan that began no earlier than this.
  Scan scan_since(Clock::time_point time);
  void scan_after(std::chrono::milliseconds delay);

  Host host_;
  Listener on_scan_;
  std::mutex scanning_;
  TraceSniffer sniffer_;  // Under `scanning_`.
  std::mutex mutex_;
  Scan latest_;
  std::atomic<bool> has_runs_ = false;
};

}  // namespace runboard::profile
