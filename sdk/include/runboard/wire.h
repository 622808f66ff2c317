// Writes protobuf fields by their numbers, and frames records. <runboard/fields.h> reads them. Needs no library.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "runboard/detail/crc32c.h"

namespace runboard::wire {

template <typename Number>
[[nodiscard]] std::string raw(Number number) {
  const auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
  return {bytes.begin(), bytes.end()};
}

[[nodiscard]] inline std::string varint(std::uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  return bytes += static_cast<char>(number);
}

[[nodiscard]] inline std::string integer_field(unsigned field, std::int64_t number) {
  return varint(field << 3U) + varint(static_cast<std::uint64_t>(number));
}

[[nodiscard]] inline std::string double_field(unsigned field, double number) {
  return varint(field << 3U | 1U) + raw(number);
}

[[nodiscard]] inline std::string bytes_field(unsigned field, std::string_view bytes) {
  return (varint(field << 3U | 2U) + varint(bytes.size())).append(bytes);
}

// An event as it lies in the file: its length and its bytes, each followed by a checksum.
[[nodiscard]] inline std::string record(std::string_view event) {
  const auto length = raw<std::uint64_t>(event.size());
  return (length + raw(masked_crc32c(length))).append(event) + raw(masked_crc32c(event));
}

}  // namespace runboard::wire
