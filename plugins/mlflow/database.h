// MLflow's SQLite store. Each query takes a few thousand rows by their rowid and lets go, so the trainer never waits
// for more than milliseconds.
#pragma once

#include "runboard/reader.h"

namespace runboard::mlflow {

// As Reader::parse().
[[nodiscard]] std::size_t parse_database(const Chunk& chunk, Output& output);

}  // namespace runboard::mlflow
