// Makes a job's row from the logs, and from the row that the database has.
#pragma once

#include "push/comparison.h"
#include "runboard/job_table.h"

namespace runboard::clickhouse {

// `restored` is the job with its lost files, or null if it has none. `pushed` must have its new series. The row is left
// without its id and its revisions.
[[nodiscard]] JobRow row_of(const JobTable& table, const LoggedJob& logged, const LoggedJob* restored,
                            const PushedJob& pushed);

}  // namespace runboard::clickhouse
