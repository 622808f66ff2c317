// A TPU's own counters give its ops' times. Those of the event are the host's estimate.
#pragma once

#include <algorithm>
#include <cstdint>

#include "trace/arguments.h"
#include "trace/trace.h"

namespace runboard::profile {

// In picoseconds. Their sum does not overflow.
struct TpuTimes {
  std::int64_t start;
  std::int64_t duration;  // Never negative.
};

// The event's times stand in for those that are missing or are no whole numbers of 64 bits.
[[nodiscard]] inline TpuTimes tpu_times_of(const Trace& trace, Index event) {
  const auto picos = [](Time time) { return std::clamp(time, Time{0}, kMaxTime / 1000) * 1000; };
  const Arguments arguments(trace, event);
  const auto offset = arguments.integer("device_offset_ps").value_or(picos(trace.events.start[event] - trace.begin));
  const auto duration = arguments.integer("device_duration_ps").value_or(picos(trace.events.duration[event]));
  return {.start = std::clamp(offset, -kMaxTime, kMaxTime), .duration = std::clamp(duration, Time{0}, kMaxTime)};
}

}  // namespace runboard::profile
