// `runboard runs`: the run table without a server. docs/runs.md describes it.
#pragma once

#include "run_table.h"
#include "runboard/http.h"

namespace runboard::hparams {

// `width` is that of the terminal, for the format "table". Throws BadRequest.
[[nodiscard]] Response answer_runs(const RunTable& table, const Request& request, std::size_t width);

}  // namespace runboard::hparams
