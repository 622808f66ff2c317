// What ran, in order: a dump has one timeline of eager executions and one of graph traces.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "dump_limits.h"
#include "program.h"
#include "tensor_stats.h"

namespace runboard::debugger_v2 {

using StepIndex = std::uint32_t;

// All that memory holds of an execution or a trace.
struct Step {
  std::uint64_t offset : 48 = 0;
  std::uint64_t file : 16 = 0;
  OpId op = 0;
  std::uint32_t slot = 0;
};

// An output that held a NaN or an infinity.
struct Alert {
  StepIndex step = 0;
  std::size_t slot = 0;
  std::optional<double> size;
  std::optional<NonFinite> counts;
};

struct Timeline {
  struct Earliest {
    StepIndex step = 0;
    double wall_time = 0;
  };

  // `outputs` are those from the step's slot on.
  void add(const Step& step, double wall_time, std::span<const TensorStats> outputs) {
    if (steps.size() == kMaxSteps) throw BadRecord("a timeline is at its limit of " + std::to_string(kMaxSteps));
    const auto index = static_cast<StepIndex>(steps.size());
    steps.push_back(step);
    if (std::ranges::none_of(outputs, &TensorStats::is_alert)) return;
    alerted.push_back(index);
    // A file has its host's steps in order, but the hosts' files are read in turns.
    const bool is_first_of_host = alerted_files.insert(static_cast<std::size_t>(step.file)).second;
    if (is_first_of_host && (!earliest_alert || wall_time < earliest_alert->wall_time)) {
      earliest_alert = Earliest{.step = index, .wall_time = wall_time};
    }
    for (std::size_t slot = step.slot; const TensorStats& stats : outputs) {
      if (stats.is_alert() && first_alerts.size() < kMaxListedAlerts) {
        first_alerts.push_back({.step = index, .slot = slot, .size = stats.size, .counts = stats.non_finite});
      }
      ++slot;
    }
  }

  [[nodiscard]] std::span<const StepIndex> alerted_between(std::size_t begin, std::size_t end) const {
    return {std::ranges::lower_bound(alerted, begin), std::ranges::lower_bound(alerted, end)};
  }

  std::vector<Step> steps;
  std::vector<StepIndex> alerted;  // Ascending.
  std::vector<Alert> first_alerts;
  std::set<std::size_t> alerted_files;
  std::optional<Earliest> earliest_alert;
};

}  // namespace runboard::debugger_v2
