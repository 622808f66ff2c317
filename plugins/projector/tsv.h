// Tab-separated files, as programs, editors and spreadsheets save them: with any line ends, with or without a byte
// order mark, in UTF-8 or UTF-16. Every function throws with the file's name and, where it has one, the line.
#pragma once

#include <string>
#include <utility>

#include "matrix.h"

namespace runboard::projector {

// A point on each line. Blank lines are skipped.
[[nodiscard]] Matrix read_tsv_matrix(const Path& path, Progress& done);

// Its rows and columns, without reading the numbers.
[[nodiscard]] std::pair<std::size_t, std::size_t> tsv_shape(const Path& path);

// Whether the file begins as text does.
[[nodiscard]] bool is_text_file(const Path& path);

struct Metadata {
  std::string text;  // Each line ends with a line feed.
  std::size_t line_count = 0;
  std::size_t blank_last_lines = 0;  // They are in neither of the above.
};

// A line for each point, after a line of headings if there are several columns.
[[nodiscard]] Metadata read_metadata(const Path& path);

}  // namespace runboard::projector
