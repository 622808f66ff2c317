// One look at all jobs: what could be told about them now, whether or not it has been told before.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "runboard/annotations.h"
#include "runboard/job_table.h"

namespace runboard::alerts {

inline constexpr std::string_view kEnded = "ended";
inline constexpr std::string_view kCondition = "condition";

// A finding, the end of a job, or a condition that a job meets.
struct Event : JobAnnotation {
  std::string launch{};  // Names the attempt for good, where its id lasts only as long as the process.
  std::string topic{};   // Its kind, or its condition.
  // When it happened, and how far the job had come at this look: both wall times, or both steps if it has no times.
  double onset = 0;
  double horizon = 0;
};

struct Survey {
  std::vector<Event> events;
  std::size_t job_count = 0;
  std::size_t live_count = 0;
  std::vector<std::string> undecided;  // The silent jobs that may yet go on, or turn out to have died.
  bool is_whole = true;                // Every annotator has answered.
  bool is_incomplete = false;          // Some logs cannot be read.
  std::string failure;                 // Of an annotator.
  std::string unknown_name;            // A sentence, if a condition has a name that no job has.
};

// Calls `look(const Survey&)` after each change to the logs and every few seconds, until that returns false or the
// host stops. It waits while logs are loading, since a job that is half read seems to have died.
void keep_surveying(const Host& host, std::span<const std::string> conditions,
                    const std::function<bool(const Survey&)>& look);

}  // namespace runboard::alerts
