#include "encoding.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "runboard/wire.h"

namespace runboard::scalar_chart {
namespace {

// JavaScript adds the differences up in doubles, which are exact this far with a bit to spare for the sign.
constexpr double kLargestCompactInteger = 0x1p51;
constexpr double kMicrosecondsPerSecond = 1e6;

void append_zigzag_varint(std::string& bytes, std::int64_t number) {
  auto rest = (static_cast<std::uint64_t>(number) << 1U) ^ static_cast<std::uint64_t>(number >> 63);
  for (; rest >= 0x80; rest >>= 7U) bytes += static_cast<char>(rest | 0x80U);
  bytes += static_cast<char>(rest);
}

void append_differences(std::string& bytes, std::span<const Row> rows, const auto& integer_of) {
  std::int64_t previous = 0;
  for (const Row& row : rows) {
    const std::int64_t integer = integer_of(row);
    append_zigzag_varint(bytes, integer - previous);
    previous = integer;
  }
}

bool is_within_float(double number) {
  return !std::isfinite(number) || std::abs(number) <= std::numeric_limits<float>::max();
}

bool is_compact(const Row& row) {
  return std::abs(static_cast<double>(row.step)) < kLargestCompactInteger &&
         std::abs(row.wall_time) < kLargestCompactInteger / kMicrosecondsPerSecond && is_within_float(row.smoothed) &&
         is_within_float(row.value) && (std::isnan(row.value) || static_cast<float>(row.value) == row.value);
}

template <typename Number>
void append_column(std::string& bytes, std::span<const Row> rows, auto member) {
  for (const Row& row : rows) bytes += wire::raw(static_cast<Number>(row.*member));
}

}  // namespace

bool append_line(std::string& bytes, std::span<const Row> rows, bool with_smoothed) {
  if (!std::ranges::all_of(rows, is_compact)) {
    append_column<std::int64_t>(bytes, rows, &Row::step);
    append_column<double>(bytes, rows, &Row::wall_time);
    append_column<double>(bytes, rows, &Row::value);
    if (with_smoothed) append_column<double>(bytes, rows, &Row::smoothed);
    return true;
  }
  append_differences(bytes, rows, [](const Row& row) { return row.step; });
  append_differences(bytes, rows, [](const Row& row) { return std::llround(row.wall_time * kMicrosecondsPerSecond); });
  append_column<float>(bytes, rows, &Row::value);
  if (with_smoothed) append_column<float>(bytes, rows, &Row::smoothed);
  return false;
}

void append_smoothed(std::string& bytes, std::span<const Row> rows) {
  append_column<double>(bytes, rows, &Row::smoothed);
}

void append_x(std::string& bytes, std::span<const Row> rows) { append_column<double>(bytes, rows, &Row::x); }

std::string frame_chart(std::string_view header, std::string_view lines) {
  std::string bytes;
  bytes += wire::raw(static_cast<std::uint32_t>(header.size()));
  return bytes.append(header).append(lines);
}

}  // namespace runboard::scalar_chart
