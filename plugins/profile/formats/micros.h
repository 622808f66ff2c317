// Chrome's times: microseconds as decimal text, which may have more digits than a double holds.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runboard/text.h"
#include "trace/trace.h"

namespace runboard::profile {

// To the nearest nanosecond. Nothing if it is no number, or is not between kMinTime and kMaxTime.
[[nodiscard]] inline std::optional<Time> parse_micros(std::string_view text) {
  constexpr Time kLeast = kMinTime / 1000;
  constexpr Time kMost = kMaxTime / 1000;
  const auto point = std::min(text.find('.'), text.size());
  const auto fraction = text.substr(std::min(point + 1, text.size()));
  const auto whole = parse_number<Time>(text.substr(0, point));
  if (!whole || fraction.find_first_not_of("0123456789") != std::string_view::npos) {
    const auto real = parse_number<double>(text);
    return real && *real > kLeast && *real < kMost ? std::optional(std::llround(*real * 1000)) : std::nullopt;
  }
  if (*whole <= kLeast || *whole >= kMost) return std::nullopt;
  Time tenths = 0;  // Of a nanosecond.
  for (std::size_t place = 0; place < 4; ++place)
    tenths = (tenths * 10) + (place < fraction.size() ? fraction[place] - '0' : 0);
  return (*whole * 1000) + ((tenths + 5) / 10 * (text.starts_with('-') ? -1 : 1));
}

// Exactly. `per_micro` is a power of ten.
[[nodiscard]] inline std::string micros_text(std::uint64_t ticks, std::uint64_t per_micro) {
  return std::to_string(ticks / per_micro) + '.' + std::to_string(per_micro + (ticks % per_micro)).substr(1);
}

[[nodiscard]] inline std::string micros_text(Time time) {
  return (time < 0 ? "-" : "") + micros_text(static_cast<std::uint64_t>(std::abs(time)), 1000);
}

}  // namespace runboard::profile
