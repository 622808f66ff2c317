// The run table's filter, such as `optimizer = adam and min(val/loss) < 1.2`. docs/runs.md has the language.
#pragma once

#include <functional>
#include <string_view>

#include "table/run_table.h"

namespace runboard::hparams {

using Condition = std::function<bool(const Row&)>;
using ColumnReader = std::function<std::optional<Value>(const Row&)>;

// An empty text admits every row. Throws BadRequest, which says where the text goes wrong and what could stand there.
// With `unknown_name`, a name that no job has is no fault, and the complaint is put there.
[[nodiscard]] Condition parse_condition(std::string_view text, const RunTable& table,
                                        std::string* unknown_name = nullptr);

// What may stand to the left of a comparison. Throws BadRequest.
[[nodiscard]] ColumnReader parse_column(std::string_view text, const RunTable& table);

}  // namespace runboard::hparams
