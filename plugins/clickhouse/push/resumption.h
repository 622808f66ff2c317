// Tells whether logs take up a job that the database has, though they share no point with it. That is how a job looks
// that was resumed on a new disk.
//
// Joining two strangers would abandon points of the first, while leaving a resume apart costs only a name. So each
// curve must speak for it.
#pragma once

#include <span>

#include "push/comparison.h"

namespace runboard::clickhouse {

// Of the jobs with its name that ended before the logs began, the last one, if the logs take that up. Otherwise null.
[[nodiscard]] const PushedJob* job_resumed_by(const LoggedJob& logged, std::span<PushedJob* const> related);

}  // namespace runboard::clickhouse
