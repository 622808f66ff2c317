// The rules that join runs, in the order in which they are applied. docs/jobs.md gives them in words.
#pragma once

#include "plan.h"

namespace runboard::jobs {

// A tracker's run takes its own name, and runs with one id are one job.
void name_tracked_runs(Plan& plan);

// The folders that frameworks make for one training.
void join_layouts(Plan& plan);

// Runs in different folders and formats that hold the same training.
void join_format_copies(Plan& plan);

}  // namespace runboard::jobs
