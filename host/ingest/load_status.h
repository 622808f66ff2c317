// Tells the terminal and the store how loading goes: its progress, and what stands in its way. Any thread may call it.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "host/store/store.h"

namespace runboard::host {

class LoadStatus {
 public:
  explicit LoadStatus(Store& store);

  void add_file(std::uint64_t bytes);
  void advance(std::uint64_t bytes);
  void finish_file(std::uint64_t bytes);

  void set_folder_problems(std::vector<Problem> problems);
  // The first load lasts at least until this has been called once.
  void finish_scan();

  // An empty message clears the file's problem.
  void set_file_problem(const std::string& path, const std::string& message,
                        Problem::Cause cause = Problem::Cause::kUnreadable);

 private:
  void publish_progress();
  void publish_problems();

  Store* store_;
  std::mutex mutex_;
  Progress progress_;
  bool has_scanned_ = false;
  bool is_first_load_ = true;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_shown_;
  std::vector<Problem> folder_problems_;
  std::map<std::string, Problem> file_problems_;
  std::set<Problem> told_;
};

}  // namespace runboard::host
