// The table in a text summary: a matrix of strings, or a table in Markdown.
#pragma once

#include <string>
#include <vector>

#include "runboard/tensor.h"

namespace runboard::samples {

// The first row has the headings, and all rows are as long. Cells are as they were logged.
using Rows = std::vector<std::vector<std::string>>;

// Empty if it holds none. Of several in Markdown, the rows of all that have the first one's headings.
[[nodiscard]] Rows table_in(const Tensor& text);

}  // namespace runboard::samples
