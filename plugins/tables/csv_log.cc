#include "csv_log.h"

#include <algorithm>
#include <utility>

#include "cells.h"
#include "csv_header.h"
#include "csv_rows.h"
#include "row_writer.h"

namespace runboard::tables {
namespace {

class CsvParser {
 public:
  CsvParser(const TextChunk& chunk, std::size_t start, CsvLayout layout, Output& output, const StepNames& steps)
      : chunk_(&chunk),
        start_(start),
        layout_(std::move(layout)),
        rows_(chunk.bytes.substr(start), layout_.separator, layout_.line_end, chunk.is_final),
        columns_(layout_.names.begin(), layout_.names.end()),
        output_(&output),
        writer_(output),
        steps_(&steps) {}

  // Returns how many bytes it has used.
  std::size_t read_all() {
    std::size_t used = 0;
    while (rows_.next() && !is_half_written()) {
      if (const auto fault = read_row(); !fault.empty()) {
        if (rows_.lines() > 1) rows_.keep_only_first_line();
        report(fault);
      }
      layout_.lines += rows_.lines();
      used = rows_.end();
    }
    chunk_->keep(*output_, layout_.save());
    return chunk_->used_by(start_ + used);
  }

 private:
  [[nodiscard]] bool is_half_written() const {
    return !rows_.has_line_end() &&
           (rows_.is_unclosed() || (rows_.size() < columns_.size() && !layout_.has_short_rows));
  }

  void report(const std::string& fault) const {
    const auto begin = chunk_->offset_of(start_ + rows_.begin());
    output_->damage(begin, chunk_->offset_of(start_ + rows_.end()) - begin,
                    "line " + std::to_string(layout_.lines + 1) + ' ' + fault);
  }

  [[nodiscard]] std::optional<std::int64_t> step() const {
    if (layout_.step >= rows_.size()) return std::nullopt;
    if (const auto plain = parse_number<std::int64_t>(rows_[layout_.step])) return plain;
    const auto number = number_in(rows_[layout_.step], layout_.decimal_mark);
    return number ? as_whole(*number) : std::nullopt;
  }

  // A script that appends writes its header again, perhaps with other columns.
  bool takes_as_header() {
    auto cells = rows_.cells();
    const auto found = steps_->step_among(cells);
    if (cells != layout_.names && (!found || cells.size() < 2 || cells.size() > kMaxColumns)) return false;
    layout_.set_header(std::move(cells), found.value_or(layout_.step));
    columns_ = std::vector<Column>(layout_.names.begin(), layout_.names.end());
    return true;
  }

  [[nodiscard]] bool has_right_width() const {
    for (auto index = columns_.size(); index < rows_.size(); ++index) {
      if (!rows_[index].empty()) return false;
    }
    if (layout_.has_short_rows) return true;
    return std::ranges::all_of(std::span(columns_).subspan(std::min(rows_.size(), columns_.size())),
                               &std::string::empty, &Column::name);
  }

  // Returns what is wrong with it, if anything.
  std::string read_row() {
    if (rows_.is_empty()) return "";
    if (rows_.is_unclosed()) return "has a quotation mark that is never closed";
    const auto at = step();
    if (!at && (rows_[0].starts_with('#') || takes_as_header())) return "";
    if (!has_right_width()) {
      return "has " + std::to_string(rows_.size()) + " cells, and the header has " + std::to_string(columns_.size());
    }
    if (!at) return "has no whole number as its step, in the column \"" + columns_[layout_.step].name + '"';
    for (std::size_t index = 0; index < std::min(rows_.size(), columns_.size()); ++index) {
      if (index != layout_.step && !rows_[index].empty()) read_cell(index);
    }
    writer_.end_row(*at);
    return "";
  }

  void read_cell(std::size_t index) {
    Column& column = columns_[index];
    const auto cell = rows_[index];
    if (const auto number = number_in(cell, layout_.decimal_mark)) {
      layout_.has_numbers[index] = '1';
      writer_.add(column, *number);
    } else if (column.role != Role::kValue) {
      writer_.add(column, cell);
    } else if (layout_.has_numbers[index] == '1' && !is_blank(cell)) {
      report("has no number in the column \"" + column.name + '"');
    }
  }

  const TextChunk* chunk_;
  std::size_t start_;  // Of the rows, in its text.
  CsvLayout layout_;
  CsvRows rows_;
  std::vector<Column> columns_;
  Output* output_;
  RowWriter writer_;
  const StepNames* steps_;
};

}  // namespace

std::size_t parse_csv(const TextChunk& chunk, Output& output, const StepNames& steps, Trust trust) {
  if (chunk.offset != 0) return CsvParser(chunk, 0, CsvLayout::restore(chunk.state), output, steps).read_all();
  auto found = find_layout(chunk, steps, trust);
  if (!found) return 0;
  return CsvParser(chunk, found->second, std::move(found->first), output, steps).read_all();
}

}  // namespace runboard::tables
