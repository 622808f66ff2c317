// The four tables that the route `data` serves. The page's analyses begin with them too.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runboard/json.h"
#include "trace/trace.h"

namespace runboard::profile {

struct OpStats {
  struct Row {
    Index op = kNone;
    std::uint64_t count = 0;
    double total_us = 0;
    double self_us = 0;  // Without the ops inside it.
  };

  explicit OpStats(const Trace& trace);

  std::vector<Row> rows;  // The most self time first.
};

struct KernelStats {
  struct Row {
    std::string name;
    Index example;  // Its longest event.
    std::uint64_t count = 0;
    double total_us = 0;
    double min_us = 0;
    double max_us = 0;
  };

  explicit KernelStats(const Trace& trace);

  std::vector<Row> rows;  // The most time first.
};

// Both write fields.
void write_op(Json& json, const Op& op);
void write_kernel(Json& json, const KernelStats::Row& row);

[[nodiscard]] Json op_stats_json(const Trace& trace, const OpStats& stats);
[[nodiscard]] Json kernel_stats_json(const KernelStats& stats);
[[nodiscard]] Json steps_json(const Trace& trace);
[[nodiscard]] Json memory_json(const Trace& trace);

}  // namespace runboard::profile
