// The trainer_state.json that Hugging Face's Trainer puts into each checkpoint. Its tags get the names that the
// Trainer gives them in event files.
#pragma once

#include "text_chunk.h"

namespace runboard::tables {

// As Reader::parse().
[[nodiscard]] std::size_t parse_trainer_state(const TextChunk& chunk, Output& output);

}  // namespace runboard::tables
