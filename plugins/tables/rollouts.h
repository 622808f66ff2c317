// JSON lines with a sample on each, such as a prompt and its completion. The lines of one step are a table.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "columns.h"
#include "runboard/file.h"
#include "runboard/json_reader.h"
#include "runboard/reader.h"

namespace runboard::tables {

// Such as "rollouts" or "eval_generations".
[[nodiscard]] bool is_named_like_rollouts(std::string_view name);
// A file like rollouts/120.jsonl, of which there is one for each step.
[[nodiscard]] bool is_one_step_of_rollouts(std::string_view path);
[[nodiscard]] std::string tag_of_rollouts(std::string_view path);

// The step of a line that has a sample.
[[nodiscard]] std::optional<std::int64_t> step_of_sample(const json::Value& row, const StepNames& steps,
                                                         std::string_view path);

// The table of the point, whose `item` is the offset of its first line.
[[nodiscard]] Tensor load_rollouts(const Path& path, const runboard_point& point, const StepNames& steps);

}  // namespace runboard::tables
