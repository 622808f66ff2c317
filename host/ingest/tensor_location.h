// Tensors stay on disk. An entry's payload says in which of the run's files, and at which offset its record starts.
#pragma once

#include <cstdint>

namespace runboard::host {

struct TensorLocation {
  static constexpr unsigned kOffsetBits = 44;
  static constexpr std::uint32_t kFileNumbers = 1U << (64 - kOffsetBits);

  [[nodiscard]] static constexpr TensorLocation unpack(std::uint64_t payload) {
    return {.file = static_cast<std::uint32_t>(payload >> kOffsetBits),
            .offset = payload & ((std::uint64_t{1} << kOffsetBits) - 1)};
  }
  [[nodiscard]] constexpr std::uint64_t pack() const { return std::uint64_t{file} << kOffsetBits | offset; }

  std::uint32_t file;
  std::uint64_t offset;
};

}  // namespace runboard::host
