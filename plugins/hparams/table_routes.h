// The page's routes. docs/runs.md describes their parameters and answers.
#pragma once

#include "runboard/data.h"
#include "runboard/http.h"

namespace runboard::hparams {

[[nodiscard]] Json answer_columns(const Snapshot& snapshot);
[[nodiscard]] Json answer_table(const Snapshot& snapshot, const Request& request);
[[nodiscard]] Json answer_groups(const Snapshot& snapshot, const Request& request);

}  // namespace runboard::hparams
