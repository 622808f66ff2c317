// MLflow's file store: EXPERIMENT/RUN_ID holds meta.yaml, and a file for each key in metrics/ and params/.
#pragma once

#include <optional>

#include "runboard/path.h"
#include "runboard/reader.h"

namespace runboard::mlflow {

[[nodiscard]] std::optional<Claim> claim_in_folders(const Candidate& file);

// As Reader::parse(). `path` is the chunk's.
[[nodiscard]] std::size_t parse_in_folders(const Chunk& chunk, const Path& path, Output& output);

}  // namespace runboard::mlflow
