// The rows of an export, in any of its formats.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runboard/data.h"
#include "runboard/json.h"

namespace runboard::scalars {

// A row is: run, tag, step, wall_time, the cells of its kind, and then perhaps attempt and main.
struct RowLayout {
  enum class Cells : std::uint8_t { kNumber, kText, kSampleAndFile };

  Cells cells;
  bool with_attempts;
  bool has_heading = true;
};

class RowWriter {
 public:
  virtual ~RowWriter() = default;

  virtual void begin_series(std::string_view run, std::string_view tag, std::uint64_t attempt) = 0;
  virtual void begin_row(const Point& point) = 0;
  virtual void number(std::string_view column, double value) = 0;
  virtual void integer(std::string_view column, std::int64_t value) = 0;
  virtual void text(std::string_view column, std::optional<std::string_view> value) = 0;
  // In a format that has no lists, its JSON is the cell's text.
  virtual void structure(std::string_view column, const Json& value) { text(column, value.text()); }
  virtual void end_row(bool is_main) = 0;
  // A whole row of a scalar.
  virtual void scalar_row(const Point& point, bool is_main) {
    begin_row(point);
    number("value", point.value);
    end_row(is_main);
  }

  // Whether enough has gathered to be sent.
  [[nodiscard]] virtual bool has_part() const = 0;
  [[nodiscard]] virtual std::string take_part() = 0;
  [[nodiscard]] virtual std::string take_last_part() { return take_part(); }
};

[[nodiscard]] std::unique_ptr<RowWriter> csv_rows(RowLayout layout);
[[nodiscard]] std::unique_ptr<RowWriter> json_rows(RowLayout layout);
[[nodiscard]] std::unique_ptr<RowWriter> parquet_rows(RowLayout layout);

}  // namespace runboard::scalars
