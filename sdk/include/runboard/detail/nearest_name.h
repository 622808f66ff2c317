// What a user may have meant by a name that does not exist.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/text.h"

namespace runboard {

// Insertions, deletions, substitutions and swaps of neighbours.
[[nodiscard]] inline std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::array<std::vector<std::size_t>, 3> rows;
  rows.fill(std::vector<std::size_t>(to.size() + 1));
  for (std::size_t i = 0; i <= from.size(); ++i) {
    std::ranges::rotate(rows, rows.begin() + 1);
    auto& [two_up, one_up, row] = rows;
    for (std::size_t j = 0; j <= to.size(); ++j) {
      if (i == 0 || j == 0) {
        row[j] = i + j;
        continue;
      }
      row[j] = std::min({one_up[j] + 1, row[j - 1] + 1, one_up[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      const bool is_swap = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (is_swap) row[j] = std::min(row[j], two_up[j - 2] + 1);
    }
  }
  return rows.back().back();
}

// Nothing if no name is near enough.
[[nodiscard]] inline std::optional<std::string> nearest_name(std::string_view misspelt,
                                                             std::span<const std::string> names) {
  const auto typed = lower_case(misspelt);
  std::optional<std::string> best;
  auto best_distance = std::max<std::size_t>(2, typed.size() / 3) + 1;
  for (const auto& name : names) {
    if (typed.size() > 2 * name.size() + 2) continue;
    auto distance = edit_distance(typed, lower_case(name));
    // An abbreviation counts as a small slip.
    if (typed.size() >= 3 && lower_case(name).find(typed) != std::string::npos)
      distance = std::min<std::size_t>(distance, 2);
    if (distance >= best_distance) continue;
    best = name;
    best_distance = distance;
  }
  return best;
}

}  // namespace runboard
