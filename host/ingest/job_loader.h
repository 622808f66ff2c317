// Keeps the store's jobs in step with its runs, in the background, from construction to destruction. Plugins say which
// runs belong together, and derive further series for the jobs.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "host/ingest/derived_series.h"
#include "host/store/renaming.h"
#include "host/store/store.h"
#include "runboard/abi.h"

namespace runboard::host {

using Groupers = std::vector<const runboard_grouper*>;

class JobLoader {
 public:
  // The store counts as loading until the other producers have ended their first load, and its runs have been grouped.
  JobLoader(std::function<Groupers()> find_groupers, std::function<Derivers()> find_derivers, Store& store);

  void request_stop() { thread_.request_stop(); }

 private:
  struct Job {
    std::map<std::string, Renamer> members;  // By the run's name.
    RunRef published;
  };

  void follow(const std::stop_token& stop);
  void sleep_until(std::chrono::steady_clock::time_point end, bool is_first_load, const std::stop_token& stop) const;
  void regroup(const StoreSnapshot& snapshot);
  void assemble_changed(const StoreSnapshot& snapshot, std::uint64_t since);
  void assemble(const std::string& name, Job& job, const StoreSnapshot& snapshot);

  std::function<Groupers()> find_groupers_;
  std::function<Derivers()> find_derivers_;
  Store* store_;
  DerivedSeries derived_;
  std::map<std::string, Job> jobs_;
  std::map<std::string, std::string> job_of_run_;
  std::jthread thread_;
};

}  // namespace runboard::host
