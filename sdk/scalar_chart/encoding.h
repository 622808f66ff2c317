// The binary form in which the page gets its lines. docs/http-api.md describes it, and the kit decodes it.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "line.h"

namespace runboard::scalar_chart {

// Appends the rows column by column. Returns whether they needed the wide form, in which every number takes 8 bytes.
bool append_line(std::string& bytes, std::span<const Row> rows, bool with_smoothed);

void append_smoothed(std::string& bytes, std::span<const Row> rows);

// Appends the column that follows a line along an axis that the page cannot work out.
void append_x(std::string& bytes, std::span<const Row> rows);

// The header's length, the header, and the lines.
[[nodiscard]] std::string frame_chart(std::string_view header, std::string_view lines);

}  // namespace runboard::scalar_chart
