#include "csv_header.h"

#include <algorithm>
#include <array>
#include <map>

#include "cells.h"
#include "csv_rows.h"
#include "runboard/detail/decoded_text.h"
#include "runboard/detail/names.h"
#include "runboard/folder_walk.h"

namespace runboard::tables {
namespace {

constexpr std::size_t kMostLinesOfTitle = 20;
constexpr std::size_t kRowsSampled = 200;
constexpr std::size_t kMaxHeaderBytes = std::size_t{4} << 20U;

// A line of a program's output may have the word "epoch" between commas too.
bool has_only_names(std::span<const std::string> cells) {
  return std::ranges::none_of(cells, [](const std::string& cell) { return cell.find(": ") != std::string::npos; });
}

// pandas writes its row numbers first, without a name.
std::optional<std::size_t> step_in_header(std::span<const std::string> cells, const StepNames& steps, Trust trust) {
  if (cells.size() < 2 || !has_only_names(cells)) return std::nullopt;
  if (const auto named = steps.step_among(cells)) return named;
  static constexpr std::array<std::string_view, 1> kLoss{"loss"};
  const bool has_loss = std::ranges::any_of(cells, [](const std::string& name) { return has_word(name, kLoss); });
  return cells.front().empty() && has_loss && trust != Trust::kEndingOnly ? std::optional<std::size_t>(0)
                                                                          : std::nullopt;
}

// runboard's own export repeats other logs.
bool is_an_export(std::span<const std::string> names) {
  static constexpr std::array<std::string_view, 4> kStart{"run", "tag", "step", "wall_time"};
  return names.size() > kStart.size() && std::ranges::equal(names.first(kStart.size()), kStart);
}

struct Sample {
  std::size_t rows = 0;
  std::size_t longest_text = 0;  // In the first row.
  bool has_step = false;
};

void note_numbers(const CsvRows& row, CsvLayout& layout) {
  for (std::size_t index = 0; index < std::min(row.size(), layout.names.size()); ++index) {
    if (number_in(row[index], '.')) layout.has_numbers[index] = '1';
  }
}

// Learns the decimal mark, which columns have numbers, and whether rows are short.
Sample sample_rows(CsvRows& rows, CsvLayout& layout) {
  Sample sample;
  std::map<char, std::size_t> marks;
  while (sample.rows < kRowsSampled && rows.next()) {
    if (rows.is_empty() || (!rows.has_line_end() && rows.size() < layout.names.size())) continue;
    for (const std::string& cell : rows.cells()) {
      if (const auto mark = decimal_mark_in(cell)) ++marks[*mark];
      if (sample.rows == 0) sample.longest_text = std::max(sample.longest_text, cell.size());
    }
    note_numbers(rows, layout);
    if (layout.step < rows.size() && number_in(rows[layout.step], ',')) {
      if (!sample.has_step) layout.has_short_rows = rows.size() > 1 && rows.size() < layout.names.size();
      sample.has_step = true;
    }
    ++sample.rows;
  }
  const bool is_undecided = marks[','] == marks['.'];
  layout.decimal_mark = marks[','] > marks['.'] || (is_undecided && layout.separator == ';') ? ',' : '.';
  return sample;
}

// Goes up to and with the header. `seen` gets the names of the lines that are none.
std::optional<CsvLayout> read_header(CsvRows& rows, const StepNames& steps, Trust trust,
                                     std::vector<std::string>& seen) {
  CsvLayout layout;
  while (layout.lines <= kMostLinesOfTitle && rows.next()) {
    layout.lines += rows.lines();
    auto cells = rows.cells();
    if (cells.size() > kMaxColumns)
      throw NotALog(trust == Trust::kEndingOnly ? "" : "it has more than 100,000 columns");
    if (!cells.empty() && cells.front().starts_with("# ")) cells.front().erase(0, 2);
    for (std::string& cell : cells) cell = trim(cell);
    if (const auto step = step_in_header(cells, steps, trust)) {
      layout.set_header(std::move(cells), *step);
      return layout;
    }
    if (cells.size() > 1 && layout.lines <= 2) seen.insert(seen.end(), cells.begin(), cells.end());
  }
  return std::nullopt;
}

}  // namespace

void CsvLayout::set_header(std::vector<std::string> header, std::size_t step_column) {
  detail::DistinctNames distinct;
  for (std::string& name : header) {
    if (!name.empty()) name = distinct.take(name);
  }
  names = std::move(header);
  step = step_column;
  has_numbers.assign(names.size(), '0');
}

std::string CsvLayout::save() const {
  std::string state{separator, line_end, decimal_mark, has_short_rows ? '1' : '0'};
  state += std::to_string(step) + ' ' + std::to_string(lines) + ' ' + has_numbers + ' ';
  for (const std::string& name : names) state += '=' + percent_encoded(name) + ' ';
  return state;
}

CsvLayout CsvLayout::restore(std::string_view state) {
  CsvLayout layout;
  layout.separator = state.at(0);
  layout.line_end = state.at(1);
  layout.decimal_mark = state.at(2);
  layout.has_short_rows = state.at(3) == '1';
  const auto words = split(state.substr(4), ' ');
  layout.step = parse_number<std::size_t>(words.at(0)).value_or(0);
  layout.lines = parse_number<std::uint64_t>(words.at(1)).value_or(0);
  layout.has_numbers = words.at(2);
  for (const auto name : std::span(words).subspan(3)) layout.names.push_back(percent_decoded(name.substr(1)));
  return layout;
}

std::optional<std::pair<CsvLayout, std::size_t>> find_layout(const TextChunk& chunk, const StepNames& steps,
                                                             Trust trust) {
  const auto text = chunk.bytes;
  const char line_end = detail::line_end_of(text);
  const bool has_seen_enough = chunk.is_final || text.size() >= kMaxHeaderBytes ||
                               static_cast<std::size_t>(std::ranges::count(text, line_end)) > 2 * kMostLinesOfTitle;
  std::vector<std::string> seen;
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvRows rows(text, separator, line_end, chunk.is_final);
    auto layout = read_header(rows, steps, trust, seen);
    if (!layout) continue;
    layout->separator = separator;
    layout->line_end = line_end;
    const auto header_end = rows.end();
    const Sample sample = sample_rows(rows, *layout);
    if (sample.rows == 0 && text.size() < kMaxHeaderBytes) return std::nullopt;
    const bool is_log = looks_like_a_log(layout->names, sample.longest_text, trust) && !is_an_export(layout->names);
    if (!is_log || (!sample.has_step && trust == Trust::kEndingOnly)) throw NotALog();
    return std::pair(*std::move(layout), header_end);
  }
  if (!has_seen_enough) return std::nullopt;
  throw refusal_without_steps(seen, trust);
}

}  // namespace runboard::tables
