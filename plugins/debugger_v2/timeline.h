// What ran, in order: a dump has one timeline of eager executions and one of graph traces.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dump_limits.h"
#include "health.h"
#include "program.h"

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
  // `outputs` are those from the step's slot on.
  void add(const Step& step, std::span<const Health> outputs) {
    if (steps.size() == kMaxSteps) throw BadRecord("a timeline is at its limit of " + std::to_string(kMaxSteps));
    const auto index = static_cast<StepIndex>(steps.size());
    steps.push_back(step);
    if (std::ranges::any_of(outputs, &Health::is_alert)) alerted.push_back(index);
    for (std::size_t slot = step.slot; const Health& health : outputs) {
      if (health.is_alert() && first_alerts.size() < kMaxListedAlerts) {
        first_alerts.push_back({.step = index, .slot = slot, .size = health.size, .counts = health.non_finite});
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
};

}  // namespace runboard::debugger_v2
