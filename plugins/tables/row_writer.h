// Turns the cells of one row after another into points and attributes, whatever the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "columns.h"
#include "runboard/reader.h"

namespace runboard::tables {

struct Column {
  explicit Column(std::string own_name) : name(std::move(own_name)), role(role_of(name)) {}

  std::string name;
  Role role;
  std::optional<Output::SeriesId> series;  // For rows without a phase.
};

class RowWriter {
 public:
  explicit RowWriter(Output& output) : output_(&output) {}

  // The column and the text must last until the row ends.
  void add(Column& column, double number) {
    if (column.role == Role::kValue) return values_.push_back({&column, number});
    add_special(column, number);
  }
  void add(const Column& column, std::string_view text);

  void end_row(std::int64_t step);
  void drop_row();

 private:
  struct Value {
    Column* column;
    double number;
  };

  void add_special(Column& column, double number);
  [[nodiscard]] Output::SeriesId series_of(Column& column);

  Output* output_;
  std::vector<Value> values_;
  double wall_time_ = kNoTime;
  std::optional<double> planned_steps_;  // As the row before had them.
  std::string_view phase_;
  std::string_view tag_;
};

}  // namespace runboard::tables
