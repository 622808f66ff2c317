// Logs as JSON lines: an object for each row. Nested keys are joined with slashes.
#pragma once

#include "columns.h"
#include "text_chunk.h"

namespace runboard::tables {

// As Reader::parse().
[[nodiscard]] std::size_t parse_json_lines(const TextChunk& chunk, Output& output, const StepNames& steps, Trust trust);

}  // namespace runboard::tables
