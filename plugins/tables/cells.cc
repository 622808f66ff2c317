#include "cells.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>

namespace runboard::tables {
namespace {

constexpr std::size_t kLongestNumber = 96;
constexpr std::string_view kDigits = "0123456789";

// As in 12,345,678.
bool is_grouped(std::string_view whole, char mark) {
  if (whole.starts_with('-')) whole.remove_prefix(1);
  const auto first = whole.find(mark);
  if (first == 0 || first > 3 || whole.starts_with('0') || (whole.size() - first) % 4 != 0) return false;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    const bool is_mark_due = at >= first && (at - first) % 4 == 0;
    if (is_mark_due ? whole[at] != mark : kDigits.find(whole[at]) == std::string_view::npos) return false;
  }
  return true;
}

}  // namespace

std::optional<char> decimal_mark_in(std::string_view cell) {
  const auto last = cell.find_last_of(".,");
  if (last == std::string_view::npos || cell.find_first_not_of("0123456789.,+-eE%") != std::string_view::npos)
    return std::nullopt;
  const char mark = cell[last];
  const bool is_single = cell.find(mark) == last;
  if (is_grouped(cell, mark)) return is_single ? std::nullopt : std::optional(mark == '.' ? ',' : '.');
  return is_single ? std::optional(mark) : std::nullopt;
}

std::optional<double> unusual_number_in(std::string_view cell, char decimal_mark) {
  constexpr std::string_view kTensor = "tensor(";
  cell = trim(cell);
  if (cell.starts_with(kTensor)) {
    cell.remove_prefix(kTensor.size());
    return parse_number<double>(cell.substr(0, cell.find_first_of(",)")));
  }
  if (cell.empty() || cell.size() > kLongestNumber) return std::nullopt;
  const bool is_percent = cell.ends_with('%');
  if (is_percent) cell = trim(cell.substr(0, cell.size() - 1));
  if (cell.starts_with('+') || cell.starts_with('\'')) cell.remove_prefix(1);

  std::string text = replace_all(std::string(cell), "\u2212", "-");
  const char other_mark = decimal_mark == '.' ? ',' : '.';
  for (const std::string_view gap : {"\u00A0", "\u202F", " ", "'", "\u2019"}) {
    const auto marked = replace_all(text, gap, {&other_mark, 1});
    if (is_grouped(std::string_view(marked).substr(0, marked.find(decimal_mark)), other_mark)) text = marked;
  }
  if (is_grouped(std::string_view(text).substr(0, text.find(decimal_mark)), other_mark)) {
    std::erase(text, other_mark);
  }
  if (decimal_mark == ',') std::ranges::replace(text, ',', '.');

  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (text.empty() || end != text.data() + text.size()) return std::nullopt;
  if (error == std::errc::result_out_of_range) number = std::strtod(text.c_str(), nullptr);
  return is_percent ? number / 100 : number;
}

std::optional<double> date_in(std::string_view cell) {
  const auto text = replace_all(replace_all(std::string(trim(cell)), "T", " "), ",", ".");
  std::tm parts{};
  const char* rest = ::strptime(text.c_str(), "%Y-%m-%d %H:%M:%S", &parts);
  if (rest == nullptr) return std::nullopt;
  const std::string_view fraction(rest, std::strspn(rest, ".0123456789"));
  rest = ::strptime(rest + fraction.size(), "%z", &parts);
  if (rest == nullptr || *rest != '\0') return std::nullopt;
  const auto ahead_of_utc = parts.tm_gmtoff;  // timegm() clears it.
  return static_cast<double>(::timegm(&parts) - ahead_of_utc) + parse_number<double>(fraction).value_or(0);
}

bool is_blank(std::string_view cell) {
  static constexpr std::array<std::string_view, 8> kWords{"", "-", "--", "na", "n/a", "#n/a", "none", "null"};
  return cell.size() < 8 && std::ranges::count(kWords, lower_case(trim(cell))) != 0;
}

}  // namespace runboard::tables
