#include "table/grid.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runboard/csv.h"
#include "runboard/detail/format.h"

namespace runboard::hparams {
namespace {

constexpr std::size_t kGap = 2;
constexpr std::size_t kWidestSetting = 32;
constexpr std::uint64_t kSparks = 12;

struct TextColumn {
  std::vector<std::string> cells;  // The first is its heading.
  bool is_numeric;
  bool may_be_left_out;
};

// Chinese, Japanese and Korean characters and emoji take two places.
std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if ((byte & 0xC0U) != 0x80) width += (byte >= 0xE3 && byte <= 0xED) || byte >= 0xF0 ? 2 : 1;
  }
  return width;
}

std::size_t width_of(const TextColumn& column) {
  std::size_t widest = 0;
  for (const auto& cell : column.cells) widest = std::max(widest, width_of(cell));
  return widest;
}

std::string aligned(std::vector<TextColumn> columns, std::size_t width) {
  std::size_t total = 0;
  for (TextColumn& column : columns) {
    for (auto& cell : column.cells) cell = detail::printable(cell);
    total += width_of(column) + kGap;
  }
  std::size_t left_out = 0;
  for (auto index = columns.size(); index-- > 0 && total - kGap > width;) {
    if (!columns[index].may_be_left_out) continue;
    total -= width_of(columns[index]) + kGap;
    columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(index));
    ++left_out;
  }
  std::vector<std::string> lines(columns.front().cells.size());
  for (const TextColumn& column : columns) {
    const auto own_width = width_of(column);
    for (std::size_t row = 0; row < lines.size(); ++row) {
      const std::string padding(own_width - width_of(column.cells[row]), ' ');
      lines[row] +=
          (column.is_numeric ? padding + column.cells[row] : column.cells[row] + padding) + std::string(kGap, ' ');
    }
  }
  std::string text;
  for (const auto& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  if (left_out != 0) {
    text += std::to_string(left_out) + (left_out == 1 ? " more column does" : " more columns do") +
            " not fit; --format csv has all.\n";
  }
  return text;
}

}  // namespace

std::string sparkline(const Series& series) {
  static constexpr std::array<std::string_view, 8> kBlocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto size = series.size();
  const auto count = std::min(size, kSparks);
  std::vector<double> means;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (std::uint64_t index = 0; index < count; ++index) {
    const auto first = index * size / count;
    const auto length = ((index + 1) * size / count) - first;
    double mean = 0;
    series.for_each({.first = first, .count = length},
                    [&](const Point& point) { mean += point.value / static_cast<double>(length); });
    means.push_back(mean);
    if (!std::isfinite(mean)) continue;
    low = std::min(low, mean);
    high = std::max(high, mean);
  }
  std::string text;
  for (const double mean : means) {
    const double level = high > low ? ((mean / 2) - (low / 2)) / ((high / 2) - (low / 2)) : 0;
    text += std::isfinite(mean) && level >= 0
                ? kBlocks.at(static_cast<std::size_t>(std::lround(level * (kBlocks.size() - 1))))
                : "!";
  }
  return text;
}

std::string grid_as_csv(const Grid& grid) {
  std::string text;
  for (const GridColumn& column : grid) append_csv_text(text += text.empty() ? "" : ",", column.title);
  for (std::size_t row = 0; row < grid.front().cells.size(); ++row) {
    for (const GridColumn& column : grid) {
      text += &column == grid.data() ? '\n' : ',';
      const auto& cell = column.cells[row];
      if (cell && std::holds_alternative<double>(*cell)) {
        text += std::isnan(std::get<double>(*cell)) ? "nan" : text_of(*cell);
      } else if (cell) {
        append_csv_text(text, text_of(*cell));
      }
    }
  }
  return text + '\n';
}

std::string grid_as_text(const Grid& grid, std::size_t width) {
  std::vector<TextColumn> columns;
  for (const GridColumn& column : grid) {
    TextColumn& shown = columns.emplace_back(TextColumn{{column.title}, true, column.is_setting});
    for (const auto& cell : column.cells) {
      const double* number = cell ? std::get_if<double>(&*cell) : nullptr;
      auto text = cell ? text_of(*cell) : "-";
      if (number != nullptr && column.is_result) text = detail::rounded(*number, 5);
      if (column.is_setting && text.size() > kWidestSetting) {
        auto start = text.size() - kWidestSetting + 1;
        while (start < text.size() && utf8_character_length(std::string_view(text).substr(start)) == 0) ++start;
        text.replace(0, start, "\u2026");
      }
      shown.cells.push_back(std::move(text));
      shown.is_numeric = shown.is_numeric && (!cell || number != nullptr);
    }
  }
  return aligned(std::move(columns), width);
}

}  // namespace runboard::hparams
