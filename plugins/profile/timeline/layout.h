// A trace, arranged once so that any window of it can be answered by searching.
#pragma once

#include <vector>

#include "timeline/gauge.h"
#include "timeline/rows.h"
#include "timeline/totals_by_name.h"
#include "trace/trace.h"

namespace runboard::profile::timeline {

// The page knows its parts as lanes, which are numbered: first the tracks, then the steps, then the gauges.
struct Layout {
  explicit Layout(const Trace& source);
  Layout(Layout&&) = default;  // A copy's gauges would point into the original.

  [[nodiscard]] Index step_lane() const { return static_cast<Index>(tracks.size()); }
  [[nodiscard]] Index first_gauge_lane() const { return step_lane() + 1; }
  [[nodiscard]] Index lane_count() const { return first_gauge_lane() + static_cast<Index>(gauges.size()); }

  const Trace& trace;
  std::vector<Rows> tracks;
  Events steps;  // Here a kind is a place in trace.steps.
  Rows step_rows;
  std::vector<Counter> memory;  // Of no process.
  std::vector<Gauge> gauges;    // The trace's counters, and then `memory`.
  std::vector<Index> flows_by_arrival;
  TotalsByName totals_by_name;
};

}  // namespace runboard::profile::timeline
