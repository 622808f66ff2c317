#include "table.h"

#include <algorithm>
#include <span>

#include "runboard/text.h"

namespace runboard::samples {
namespace {

// Markdown is not rendered here, since a model's output is full of signs that it would eat.
std::vector<std::string> cells_of(std::string_view line) {
  line = trim(line);
  if (line.starts_with('|')) line.remove_prefix(1);
  std::vector<std::string> cells(1);
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line.substr(at).starts_with("\\|")) {
      cells.back() += line[++at];
    } else if (line[at] != '|') {
      cells.back() += line[at];
    } else if (at + 1 < line.size()) {
      cells.emplace_back();
    }
  }
  for (auto& cell : cells) cell = replace_all(replace_all(std::string(trim(cell)), "<br>", "\n"), "<br/>", "\n");
  return cells;
}

bool is_rule(std::string_view line) {
  return line.find('|') != std::string_view::npos && line.find('-') != std::string_view::npos &&
         line.find_first_not_of("|-: \t\r") == std::string_view::npos;
}

Rows markdown_table(std::string_view text) {
  const auto lines = split(text, '\n');
  Rows rows;
  bool is_inside = false;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (at + 1 < lines.size() && is_rule(lines[at + 1]) && !trim(lines[at]).empty()) {
      const auto headings = cells_of(lines[at++]);
      if (rows.empty()) rows.push_back(headings);
      is_inside = headings == rows.front();
    } else if (is_inside && lines[at].find('|') != std::string_view::npos) {
      auto& cells = rows.emplace_back(cells_of(lines[at]));
      // A bar in a sample was rarely escaped, and what follows it must not be lost.
      const auto width = rows.front().size();
      for (const auto& extra : std::span(cells).subspan(std::min(width, cells.size())))
        cells[width - 1] += " | " + extra;
      cells.resize(width);
    } else {
      is_inside = false;
    }
  }
  return rows;
}

}  // namespace

Rows table_in(const Tensor& text) {
  if (text.strings.size() == 1) return markdown_table(text.strings.front());
  if (text.shape.size() != 2 || text.strings.empty()) return {};
  Rows rows;
  const auto width = static_cast<std::ptrdiff_t>(text.shape.back());
  for (auto first = text.strings.begin(); first != text.strings.end(); first += width)
    rows.emplace_back(first, first + width);
  return rows;
}

}  // namespace runboard::samples
