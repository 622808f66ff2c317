// What holds for the lists of runs for as long as they only grow. Each part is worked out on first use.
#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>

#include "host/store/run_list.h"

namespace runboard::host {

// Any thread may call it, with the lists of any snapshot that shares it.
class Catalog {
 public:
  struct Ids {
    std::string of_runs;  // As ranges.
    std::string of_jobs;
  };

  [[nodiscard]] const Ids& ids(const RunList& runs, const RunList& jobs);
  [[nodiscard]] bool has_data_for(std::string_view plugin, const RunList& jobs);
  // Null if no job has an attempt of that id.
  [[nodiscard]] const std::string* job_of_attempt(std::uint64_t id, const RunList& jobs);

 private:
  std::once_flag has_ids_;
  std::once_flag has_plugins_;
  std::once_flag has_attempts_;
  Ids ids_;
  std::set<std::string, std::less<>> plugins_;
  std::unordered_map<std::uint64_t, std::string> job_by_attempt_;
};

}  // namespace runboard::host
