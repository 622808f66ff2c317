// Tables of samples, which readers give as text summaries: a matrix of strings whose first row has the headings.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "runboard/detail/json_leaves.h"
#include "runboard/tensor.h"

namespace runboard::detail {

inline constexpr std::size_t kMaxTableCells = 1'000'000;

[[nodiscard]] inline std::string cell_text(const json::Value& cell) {
  // W&B puts a description where a cell has a picture or a sound.
  if (const auto type = json::text(json::member(cell, "_type")); !type.empty()) return '(' + std::string(type) + ')';
  if (cell.IsNull()) return "";
  return cell.IsString() ? std::string(json::text(cell)) : json::written(cell);
}

// `cells` go row by row.
[[nodiscard]] inline Tensor table_of(std::vector<std::string> cells, std::size_t columns) {
  return {.dtype = RUNBOARD_STRING,
          .shape = {static_cast<std::int64_t>(cells.size() / columns), static_cast<std::int64_t>(columns)},
          .bytes = {},
          .strings = std::move(cells)};
}

// Of {"columns": [...], "data": [[...], ...]}, the rows that `is_wanted(row)`. Throws std::runtime_error.
[[nodiscard]] Tensor split_table(const json::Value& table, const auto& is_wanted) {
  const auto columns = json::items(json::member(table, "columns"));
  if (columns.empty()) throw std::runtime_error("the table's file has no columns");
  std::vector<std::string> cells;
  const auto add_row = [&](std::span<const json::Value> row) {
    if (cells.size() > kMaxTableCells) throw std::runtime_error("the table has more than a million cells");
    for (std::size_t index = 0; index < columns.size(); ++index)
      cells.push_back(index < row.size() ? cell_text(row[index]) : "");
  };
  add_row(columns);
  for (const json::Value& row : json::items(json::member(table, "data"))) {
    if (is_wanted(json::items(row))) add_row(json::items(row));
  }
  return table_of(std::move(cells), columns.size());
}

}  // namespace runboard::detail
