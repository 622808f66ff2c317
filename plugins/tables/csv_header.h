// How a CSV file is laid out, as its first lines show, and what has been learnt since.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "columns.h"
#include "text_chunk.h"

namespace runboard::tables {

inline constexpr std::size_t kMaxColumns = 100'000;

struct CsvLayout {
  [[nodiscard]] static CsvLayout restore(std::string_view state);
  [[nodiscard]] std::string save() const;
  void set_header(std::vector<std::string> header, std::size_t step_column);

  char separator = ',';
  char line_end = '\n';
  char decimal_mark = '.';
  bool has_short_rows = false;  // Its writer leaves out the empty cells at a row's end.
  std::vector<std::string> names;
  std::size_t step = 0;
  std::string has_numbers;  // A '1' for each column in which there has been one.
  std::uint64_t lines = 0;  // That have been read.
};

// Finds the header below any title. Returns the layout and where the rows begin, or nothing until a row has been
// written. Throws NotALog.
[[nodiscard]] std::optional<std::pair<CsvLayout, std::size_t>> find_layout(const TextChunk& chunk,
                                                                           const StepNames& steps, Trust trust);

}  // namespace runboard::tables
