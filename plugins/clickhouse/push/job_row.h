// Makes a job's row from the logs, and from the row that the database has.
#pragma once

#include <cstdint>
#include <vector>

#include "push/comparison.h"
#include "runboard/job_table.h"

namespace runboard::clickhouse {

// Without its id and its revisions.
[[nodiscard]] JobRow row_of(const Snapshot& snapshot, const JobTable& table, const LoggedJob& job);

// The number that each logged attempt has in the database. Attempts whose files were deleted keep theirs.
[[nodiscard]] std::vector<std::uint32_t> attempt_numbers(const LoggedJob& job, const PushedJob& pushed,
                                                         const Comparison& found);

// Adds to the row of the logs what only the database still knows. `pushed` must have its new series.
void keep_what_logs_lack(JobRow& row, const PushedJob& pushed, const Comparison& found,
                         const std::vector<std::uint32_t>& numbers);

}  // namespace runboard::clickhouse
