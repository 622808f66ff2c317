// A few hundred points, compressed, with the summary that lets a query pass over them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "host/store/packed_integers.h"
#include "runboard/detail/landmarks.h"

namespace runboard::host {

struct Entry {
  [[nodiscard]] double value() const { return std::bit_cast<double>(payload); }
  bool operator==(const Entry&) const = default;

  std::int64_t step;
  double wall_time;
  std::uint64_t payload;  // The bits of a scalar's value, or where a tensor lies.
};

// A view of the bytes that encode() wrote. PackedIntegers::kPadding more must be readable after them.
class Block {
  struct Header {
    PackedIntegers steps;
    PackedIntegers wall_times;
    PackedIntegers payloads;
    std::array<std::uint8_t, Landmarks::kMost> landmarks;
    std::uint8_t landmark_count;
    std::uint8_t last_index;
  };

 public:
  static constexpr std::size_t kCapacity = 256;
  using Buffer = std::array<char, sizeof(Header) + (kCapacity * sizeof(Entry)) + PackedIntegers::kPadding>;

  // Takes from one to kCapacity entries, and returns how many bytes it wrote. The same entries give the same bytes.
  static std::size_t encode(std::span<const Entry> entries, Buffer& buffer);

  explicit Block(const char* bytes);

  // Whether reading it stays within so many bytes.
  [[nodiscard]] bool makes_sense(std::size_t byte_count) const;

  [[nodiscard]] std::size_t size() const { return header_.last_index + std::size_t{1}; }

  [[nodiscard]] std::int64_t step(std::size_t index) const {
    return static_cast<std::int64_t>(header_.steps.read(steps_, index));
  }
  [[nodiscard]] double value(std::size_t index) const {
    return std::bit_cast<double>(header_.payloads.read(payloads_, index));
  }
  [[nodiscard]] Entry at(std::size_t index) const {
    return {.step = step(index),
            .wall_time = std::bit_cast<double>(header_.wall_times.read(wall_times_, index)),
            .payload = header_.payloads.read(payloads_, index)};
  }

  // The first index from `begin` up to `end` that is at `step` or after it, or else `end`. Those must not descend.
  [[nodiscard]] std::size_t seek(std::int64_t step, std::size_t begin, std::size_t end) const;

  // The indices of the block's Landmarks.
  [[nodiscard]] std::span<const std::uint8_t> landmarks() const {
    return {header_.landmarks.data(), header_.landmark_count};
  }

 private:
  Header header_;
  const char* steps_;
  const char* wall_times_;
  const char* payloads_;
};

}  // namespace runboard::host
