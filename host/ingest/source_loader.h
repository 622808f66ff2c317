// Keeps a store in step with a plugin's source, in the background, from construction to destruction.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "host/ingest/experiments.h"
#include "host/ingest/on_demand_jobs.h"
#include "runboard/interop.h"

namespace runboard::host {

class SourceLoader {
 public:
  struct Setup {
    [[nodiscard]] std::string_view location() const {
      return view(source != nullptr ? source->location : on_demand->location);
    }

    const runboard_source* source = nullptr;  // One of these two is set.
    const runboard_on_demand_source* on_demand = nullptr;
    Producer producer = kFirstSource;
    std::string prefix{};  // Of its runs' names.
    // A source that replaces the logs may draw on them. It is first asked once they are loaded, and passes on their
    // problems.
    const Store* replaced = nullptr;
  };

  SourceLoader(Setup setup, Store& store, Experiments& experiments);

  void request_stop() { thread_.request_stop(); }

 private:
  class Update;

  struct KnownRun {
    std::map<std::int64_t, TrackRef> tracks;  // By series id.
    RunRef published;
  };

  void follow(const std::stop_token& stop);
  void update(const std::stop_token& stop);
  [[nodiscard]] runboard_status take_runs(const std::stop_token& stop, runboard_error& error);

  Setup setup_;
  Store* store_;
  Experiments* experiments_;
  std::map<std::int64_t, KnownRun> runs_;
  std::set<std::string> published_names_;
  std::optional<OnDemandJobs> on_demand_;
  std::string failure_;
  std::jthread thread_;
};

}  // namespace runboard::host
