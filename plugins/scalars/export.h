// Every current point of many series in one file.
#pragma once

#include "runboard/data.h"
#include "runboard/http.h"

namespace runboard::scalars {

// Streams those whose run and tag match the patterns `run` and `tag`, in the `format` "csv" or "jsonl". The page
// narrows them further by `runs`, a list of ids.
void answer_export(Exchange& exchange, const Snapshot& snapshot);

}  // namespace runboard::scalars
