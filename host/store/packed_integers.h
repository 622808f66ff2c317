// The one codec of the store: up to a block's worth of 64-bit words, each readable on its own.
//
// A word is a straight line through the first and last one, plus a remainder of as few bits as the block needs. Low
// bits that are zero throughout are left out. So evenly spaced steps take no bits, the bits of steadily advancing wall
// times about 20, and a float32 that was widened to a double what is left of its 32. Arithmetic wraps, and so is exact.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runboard/detail/crc32c.h"

namespace runboard::host {

class PackedIntegers {
 public:
  // Reading and writing touch up to this many bytes past byte_size().
  static constexpr std::size_t kPadding = 8;

  PackedIntegers() = default;
  // Chooses the encoding for `words`, which must not be empty.
  explicit PackedIntegers(std::span<const std::uint64_t> words);

  [[nodiscard]] bool makes_sense() const { return (width_ <= 56 || width_ == 64) && shift_ < 64; }

  [[nodiscard]] std::size_t byte_size(std::size_t count) const { return ((count * width_) + 7) / 8; }

  void write(std::span<const std::uint64_t> words, char* bytes) const;

  [[nodiscard]] std::uint64_t read(const char* bytes, std::size_t index) const {
    const auto bit = index * width_;
    const auto remainder = (load_unaligned<std::uint64_t>(bytes + (bit / 8)) >> (bit % 8)) & mask();
    return (base_ + (slope_ * index) + remainder) << shift_;
  }

 private:
  [[nodiscard]] std::uint64_t mask() const {
    return width_ == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << width_) - 1;
  }

  // The sign is kept, so that steps around zero stay close together.
  [[nodiscard]] std::uint64_t shifted(std::uint64_t word) const {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(word) >> shift_);
  }

  std::uint64_t base_ = 0;
  std::uint64_t slope_ = 0;
  // Wider than they need be, so that no padding gets into a checksum.
  std::uint32_t width_ = 0;
  std::uint32_t shift_ = 0;
};

}  // namespace runboard::host
