// The page's routes. docs/runs.md describes their parameters and answers.
#pragma once

#include "runboard/http.h"
#include "table/run_table.h"

namespace runboard::hparams {

[[nodiscard]] Json answer_columns(const RunTable& table);
[[nodiscard]] Json answer_table(const RunTable& table, const Request& request);
[[nodiscard]] Json answer_groups(const RunTable& table, const Request& request);

}  // namespace runboard::hparams
