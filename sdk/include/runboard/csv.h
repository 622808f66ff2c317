// Cells of CSV that a spreadsheet reads as they were meant.
#pragma once

#include <cmath>
#include <string>
#include <string_view>

#include "runboard/text.h"

namespace runboard {

inline constexpr std::string_view kCsvType = "text/csv; charset=utf-8";

// A text that a spreadsheet would run as a formula, quoted or not, gets an apostrophe in front.
inline void append_csv_text(std::string& out, std::string_view text) {
  const auto first = text.find_first_not_of(' ');
  const bool is_formula =
      first != std::string_view::npos && std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
  // Some locales' spreadsheets split at semicolons and tabs, which would begin a new cell, and so a formula.
  const bool needs_quotes = text.find_first_of("\",;\t\r\n") != std::string_view::npos;
  if (needs_quotes) out += '"';
  if (is_formula) out += '\'';
  out += needs_quotes ? replace_all(std::string(text), "\"", "\"\"") : text;
  if (needs_quotes) out += '"';
}

inline void append_csv_number(std::string& out, double number) {
  if (std::isnan(number)) {
    out += "nan";  // Whatever its sign bit says.
  } else {
    append_real(out, number);
  }
}

}  // namespace runboard
