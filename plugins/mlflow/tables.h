// What mlflow.log_table() writes among a run's artifacts. With a column "step", each step is a table of its own.
#pragma once

#include <cstdint>
#include <string_view>

#include "runboard/path.h"
#include "runboard/reader.h"

namespace runboard::mlflow {

// As Reader::parse().
[[nodiscard]] std::size_t parse_table(const Chunk& chunk, std::string_view tag, Output& output);

[[nodiscard]] Tensor load_table(const Path& path, std::int64_t step);

}  // namespace runboard::mlflow
