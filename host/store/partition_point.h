// A binary search over indices.
#pragma once

#include <algorithm>
#include <cstddef>
#include <ranges>

namespace runboard::host {

// The first index from `begin` up to `end` for which `holds` is false, or else `end`.
[[nodiscard]] std::size_t partition_point(std::size_t begin, std::size_t end, const auto& holds) {
  const auto indices = std::views::iota(static_cast<std::ptrdiff_t>(begin), static_cast<std::ptrdiff_t>(end));
  const auto found = std::ranges::partition_point(
      indices, [&](std::ptrdiff_t index) { return holds(static_cast<std::size_t>(index)); });
  return begin + static_cast<std::size_t>(found - indices.begin());
}

}  // namespace runboard::host
