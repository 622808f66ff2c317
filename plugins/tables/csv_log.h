// Logs as CSV, from a library or saved by a spreadsheet.
#pragma once

#include "columns.h"
#include "text_chunk.h"

namespace runboard::tables {

// As Reader::parse().
[[nodiscard]] std::size_t parse_csv(const TextChunk& chunk, Output& output, const StepNames& steps, Trust trust);

}  // namespace runboard::tables
