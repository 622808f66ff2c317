#include "entry.h"

#include <utility>

#include "runboard/markdown.h"
#include "runboard/text.h"

namespace runboard::text {
namespace {

std::string cell_html(const std::string& cell, Style style) {
  return style == Style::kPlain ? html_escaped(cell) : markdown_to_safe_html(cell);
}

// Markdown would join its lines.
bool is_indented_json(std::string_view text) {
  text = trim(text);
  const bool is_bracketed =
      (text.starts_with('{') && text.ends_with('}')) || (text.starts_with('[') && text.ends_with(']'));
  return is_bracketed && (text.find("\n ") != std::string_view::npos || text.find("\n\t") != std::string_view::npos);
}

}  // namespace

Entry::Entry(const Series& series, const Point& point) {
  Tensor tensor = series.load(point);
  if (tensor.dtype != RUNBOARD_STRING) {
    throw std::runtime_error("a text summary must be strings, but step " + std::to_string(point.step) + " has numbers");
  }
  cells_ = std::move(tensor.strings);
  rank_ = tensor.shape.size();
  // With more than two dimensions, the tables follow one another.
  if (rank_ >= 2 && !cells_.empty()) columns_ = static_cast<std::size_t>(tensor.shape.back());
}

std::string Entry::html(Style style) const {
  if (rank_ == 0) return cell_html(cells_.front(), style);
  std::string table = "<table>\n<tbody>\n";
  for (std::size_t at = 0; at < cells_.size(); ++at) {
    if (at % columns_ == 0) table += "<tr>\n";
    table += "<td>" + cell_html(cells_[at], style) + "</td>\n";
    if ((at + 1) % columns_ == 0) table += "</tr>\n";
  }
  return table + "</tbody>\n</table>";
}

std::string Entry::first_cell_html() const {
  const std::string& cell = cells_.at(0);
  return is_indented_json(cell) ? "<pre>" + html_escaped(cell) + "</pre>" : cell_html(cell, Style::kMarkdown);
}

std::string Entry::raw() const {
  std::string text;
  for (std::size_t at = 0; at < cells_.size(); ++at) {
    if (at > 0) text += at % columns_ == 0 ? '\n' : '\t';
    text += cells_[at];
  }
  return text;
}

}  // namespace runboard::text
