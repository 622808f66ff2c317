// The routes behind the kit's ScalarCard. Optional: link runboard::scalar_chart. docs/http-api.md describes them.
#pragma once

#include "runboard/data.h"
#include "runboard/http.h"

namespace runboard::scalar_chart {

// `chart`: one tag of many runs, at a chart's resolution, and only what the page does not have yet.
void answer_lines(Exchange& exchange, const Snapshot& snapshot);

// `groups`: one tag of groups of runs, each as a line through their middle with a band about it.
void answer_groups(Exchange& exchange, const Snapshot& snapshot);

// `points`: every point of a chart's lines and groups, as CSV.
void answer_points(Exchange& exchange, const Snapshot& snapshot);

}  // namespace runboard::scalar_chart
