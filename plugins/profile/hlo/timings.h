// What a trace measured of each HLO instruction.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "trace/trace.h"

namespace runboard::profile::hlo {

struct Timing {
  Index op = kNone;  // Its row of op_stats.
  std::uint64_t count = 0;
  double total_us = 0;
};

struct ModuleTimings {
  std::map<std::string_view, Timing> instructions;  // By name, which lies in the Trace.
  double total_us = 0;                              // What runs within a loop or a call counts once.
};

struct Timings {
  explicit Timings(const Trace& trace);

  std::vector<ModuleTimings> modules;  // As in Trace::hlo_modules.
};

}  // namespace runboard::profile::hlo
