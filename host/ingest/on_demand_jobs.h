// Puts the catalog of a source that answers on demand into a store. Belongs to one thread.
#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "host/store/store.h"

namespace runboard::host {

class OnDemandJobs {
 public:
  // The jobs' names begin with `prefix`, unless it is empty.
  OnDemandJobs(const runboard_on_demand_source& source, std::string prefix, Store& store)
      : source_(&source), prefix_(std::move(prefix)), store_(&store) {}

  [[nodiscard]] runboard_status update(const std::stop_token& stop, runboard_error& error);

 private:
  struct Sink;

  void put(const runboard_on_demand_job& job);
  void remove(std::string_view name);

  const runboard_on_demand_source* source_;
  std::string prefix_;
  Store* store_;
  std::map<std::string, RunRef> published_;
};

}  // namespace runboard::host
