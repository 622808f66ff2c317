// The names that TensorBoard's routes give to the views of a trace.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "catalog.h"

namespace runboard::profile {

inline constexpr std::string_view kTraceViewer = "trace_viewer";
inline constexpr std::string_view kRemoteViewer = "trace_viewer@";
inline constexpr std::array<std::string_view, 4> kTableTools{"op_stats", "steps", "kernel_stats", "memory"};

[[nodiscard]] inline const char* name_of(Format format) {
  if (format == Format::kLegacy) return "legacy";
  return format == Format::kXSpace ? "xspace" : "chrome";
}

[[nodiscard]] inline bool offers(const TraceFile& file, std::string_view tool) {
  return tool == kTraceViewer || (file.format != Format::kLegacy && std::ranges::count(kTableTools, tool) != 0);
}

}  // namespace runboard::profile
