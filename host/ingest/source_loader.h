// Keeps a store in step with a plugin's source, in the background, from construction to destruction.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <thread>

#include "host/store/store.h"
#include "runboard/abi.h"

namespace runboard::host {

class SourceLoader {
 public:
  // A source may draw on the `logs`, so it is first asked once they are loaded, and their problems are passed on.
  SourceLoader(const runboard_source& source, const Store& logs, Store& store);

  void request_stop() { thread_.request_stop(); }

 private:
  class Update;

  struct KnownRun {
    std::map<std::int64_t, TrackRef> tracks;  // By series id.
    RunRef published;
  };

  void follow(const std::stop_token& stop);
  void update(const std::stop_token& stop);

  const runboard_source* source_;
  const Store* logs_;
  Store* store_;
  std::map<std::int64_t, KnownRun> runs_;
  std::string failure_;
  std::jthread thread_;
};

}  // namespace runboard::host
