// Tells whether logs take up a job that the database has, though they share no point with it. That is how a job looks
// that was resumed on a new disk.
//
// Joining two strangers would abandon points of the first, while leaving a resume apart costs only a name. So any doubt
// keeps them apart.
#pragma once

#include <span>

#include "push/comparison.h"
#include "runboard/job_table.h"

namespace runboard::clickhouse {

// The job of their name that the logs take up, or null.
[[nodiscard]] PushedJob* job_resumed_by(const LoggedJob& logged, const JobTable& table,
                                        std::span<PushedJob* const> related);

}  // namespace runboard::clickhouse
