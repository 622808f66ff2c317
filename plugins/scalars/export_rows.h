// The rows of an export, as CSV or as JSON lines.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runboard/data.h"
#include "runboard/json.h"

namespace runboard::scalars {

enum class Format : std::uint8_t { kCsv, kJsonLines };

// A row is: run, tag, step, wall_time, the cells of its kind, and then perhaps attempt and main.
class RowWriter {
 public:
  RowWriter(Format format, bool with_attempts) : format_(format), with_attempts_(with_attempts) {}

  void heading(std::string_view own_columns);
  void begin_series(std::string_view run, std::string_view tag, std::uint64_t attempt);

  void begin_row(const Point& point);
  void number(std::string_view column, double value);
  void integer(std::string_view column, std::int64_t value);
  void text(std::string_view column, std::optional<std::string_view> value);
  // In CSV, its JSON is the cell's text.
  void structure(std::string_view column, const Json& value);
  void end_row(bool is_main);

  // Of the text that has not been taken yet.
  [[nodiscard]] std::size_t size() const { return text_.size(); }
  [[nodiscard]] std::string take() { return std::exchange(text_, {}); }

 private:
  void begin_cell(std::string_view column);

  Format format_;
  bool with_attempts_;
  std::string names_;  // What each row of the series begins with.
  std::uint64_t attempt_ = 1;
  std::string text_;
};

}  // namespace runboard::scalars
