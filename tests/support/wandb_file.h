// Writes .wandb files, record for record as W&B does.
#pragma once

#include <zlib.h>

#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "runboard/wire.h"

namespace runboard::testing::wandb {

using Items = std::vector<std::pair<std::string, std::string>>;  // Keys, and values as JSON.

[[nodiscard]] inline std::string items(unsigned field, const Items& all) {
  std::string bytes;
  for (const auto& [key, json] : all)
    bytes += wire::bytes_field(field, wire::bytes_field(1, key) + wire::bytes_field(16, json));
  return bytes;
}

[[nodiscard]] inline std::string run(std::string_view id, std::string_view name, const Items& config = {}) {
  return wire::bytes_field(
      17, wire::bytes_field(1, id) + wire::bytes_field(4, items(1, config)) + wire::bytes_field(8, name));
}

[[nodiscard]] inline std::string history(std::int64_t step, Items values) {
  values.emplace_back("_step", std::to_string(step));
  values.emplace_back("_timestamp", std::to_string(1'700'000'000 + step));
  return wire::bytes_field(2, items(1, values));
}

[[nodiscard]] inline std::string stats(const Items& values) {
  return wire::bytes_field(7, wire::bytes_field(2, wire::integer_field(1, 1'700'000'000)) + items(3, values));
}

[[nodiscard]] inline std::string printed(std::string_view text) {
  return wire::bytes_field(13, wire::bytes_field(3, text));
}
[[nodiscard]] inline std::string exit(std::int64_t code) { return wire::bytes_field(18, wire::integer_field(1, code)); }

[[nodiscard]] inline std::string file_of(const std::vector<std::string>& records) {
  constexpr std::size_t kBlock = 32'768, kHeader = 7;
  std::string file(":W&B\xE1\xBE\0", kHeader);
  for (std::string_view rest : records) {
    for (bool is_first = true; is_first || !rest.empty(); is_first = false) {
      if (kBlock - (file.size() % kBlock) < kHeader) file.append(kBlock - (file.size() % kBlock), '\0');
      const auto part = rest.substr(0, kBlock - (file.size() % kBlock) - kHeader);
      rest.remove_prefix(part.size());
      const char first_type = rest.empty() ? 1 : 2;
      const char later_type = rest.empty() ? 4 : 3;
      const auto checked = (is_first ? first_type : later_type) + std::string(part);
      file += wire::raw(
          static_cast<std::uint32_t>(crc32_z(0, std::bit_cast<const Bytef*>(checked.data()), checked.size())));
      file += wire::raw(static_cast<std::uint16_t>(part.size())) + checked;
    }
  }
  return file;
}

}  // namespace runboard::testing::wandb
