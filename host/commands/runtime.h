// What plugins run on, with the order in which it must be taken down.
#pragma once

#include <chrono>
#include <thread>

#include "host/base/scheduler.h"
#include "host/flags/options.h"
#include "host/ingest/loader.h"
#include "host/modules/registry.h"
#include "host/store/store.h"

namespace runboard::host {

class Runtime {
 public:
  Runtime(const Options& options, Registry& plugins) : options_(&options), plugins_(&plugins) {}
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime() { shut_down(); }

  [[nodiscard]] Services services() { return {.options = options_, .store = &store_, .scheduler = &scheduler_}; }

  // Reads the logs as they are now, for a command that does not follow them.
  void load_once() {
    const Loader loader(options_->roots, {}, options_->cache, store_);
    while (store_.snapshot()->progress) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }

  // Returns once no handler or callback is running, and none will.
  void shut_down() {
    plugins_->stop();
    scheduler_.stop();
    plugins_->destroy();
  }

 private:
  const Options* options_;
  Registry* plugins_;
  Scheduler scheduler_;
  Store store_{[this](std::uint64_t version) { scheduler_.announce(version); }};
};

}  // namespace runboard::host
