// `runboard runs`: the run table without a server. docs/runs.md describes it.
#pragma once

#include "runboard/http.h"
#include "table/run_table.h"

namespace runboard::hparams {

// The kinds of each attempt's serious findings, by its name.
using SeriousKinds = std::map<std::string, std::set<std::string>, std::less<>>;

// `width` is that of the terminal, for the format "table". Throws BadRequest.
[[nodiscard]] Response answer_runs(const RunTable& table, const SeriousKinds& serious, const Request& request,
                                   std::size_t width);

}  // namespace runboard::hparams
