// Turns the records of a .wandb file into points and attributes.
#pragma once

#include "runboard/reader.h"

namespace runboard::wandb {

// As Reader::parse().
[[nodiscard]] std::size_t parse_records(const Chunk& chunk, Output& output);

}  // namespace runboard::wandb
