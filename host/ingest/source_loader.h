// Keeps a store in step with a plugin's source, in the background, from construction to destruction.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <thread>

#include "host/store/store.h"
#include "runboard/abi.h"

namespace runboard::host {

class SourceLoader {
 public:
  struct Setup {
    const runboard_source* source;
    Producer producer;
    std::string prefix{};  // Of its runs' names.
    // A source that replaces the logs may draw on them. It is first asked once they are loaded, and passes on their
    // problems.
    const Store* replaced = nullptr;
  };

  SourceLoader(Setup setup, Store& store);

  void request_stop() { thread_.request_stop(); }

 private:
  class Update;

  struct KnownRun {
    std::map<std::int64_t, TrackRef> tracks;  // By series id.
    RunRef published;
  };

  void follow(const std::stop_token& stop);
  void update(const std::stop_token& stop);

  Setup setup_;
  Store* store_;
  std::map<std::int64_t, KnownRun> runs_;
  std::set<std::string> published_names_;
  std::string failure_;
  std::jthread thread_;
};

}  // namespace runboard::host
