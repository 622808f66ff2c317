#include "host/store/packed_integers.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace runboard::host {

PackedIntegers::PackedIntegers(std::span<const std::uint64_t> words) {
  std::uint64_t used_bits = 0;
  for (const auto word : words) used_bits |= word;
  shift_ = static_cast<std::uint32_t>(used_bits == 0 ? 0 : std::countr_zero(used_bits));

  const auto first = shifted(words.front());
  if (words.size() > 1) {
    const auto rise = static_cast<std::int64_t>(shifted(words.back()) - first);
    slope_ = static_cast<std::uint64_t>(rise / static_cast<std::int64_t>(words.size() - 1));
  }

  std::int64_t lowest = 0;
  std::int64_t highest = 0;
  for (std::uint64_t line = first; const auto word : words) {
    const auto distance = static_cast<std::int64_t>(shifted(word) - line);
    lowest = std::min(lowest, distance);
    highest = std::max(highest, distance);
    line += slope_;
  }
  base_ = first + static_cast<std::uint64_t>(lowest);
  const auto bits = std::bit_width(static_cast<std::uint64_t>(highest) - static_cast<std::uint64_t>(lowest));
  // One load must hold a remainder, wherever in a byte it starts.
  width_ = static_cast<std::uint32_t>(bits > 56 ? 64 : bits);
}

void PackedIntegers::write(std::span<const std::uint64_t> words, char* bytes) const {
  if (width_ == 0) return;
  const auto packing = *this;  // A copy, which the compiler knows that `bytes` cannot overwrite.
  std::uint64_t pending = 0;
  unsigned pending_bits = 0;
  for (std::uint64_t line = packing.base_; const auto word : words) {
    pending |= (packing.shifted(word) - line) << pending_bits;
    pending_bits += packing.width_;
    std::memcpy(bytes, &pending, sizeof pending);
    bytes += pending_bits / 8;
    pending = pending_bits == 64 ? 0 : pending >> (pending_bits & ~7U);
    pending_bits %= 8;
    line += packing.slope_;
  }
}

}  // namespace runboard::host
