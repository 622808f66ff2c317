// A few hundred points, compressed and sealed, with the summary that lets a query pass over them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>

#include "host/store/packed_integers.h"
#include "runboard/landmarks.h"

namespace runboard::host {

struct Entry {
  [[nodiscard]] double value() const { return std::bit_cast<double>(payload); }
  bool operator==(const Entry&) const = default;

  std::int64_t step;
  double wall_time;
  std::uint64_t payload;  // The bits of a scalar's value, or where a tensor lies.
};

class Block {
 public:
  static constexpr std::size_t kCapacity = 256;

  // Takes from one to kCapacity entries.
  explicit Block(std::span<const Entry> entries);
  explicit Block(ArchiveReader& archive);

  void save(ArchiveWriter& archive) const;

  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] std::int64_t step(std::size_t index) const {
    return static_cast<std::int64_t>(steps_.read(bytes_.get(), index));
  }
  [[nodiscard]] double value(std::size_t index) const { return std::bit_cast<double>(payload(index)); }
  [[nodiscard]] Entry at(std::size_t index) const {
    return {.step = step(index),
            .wall_time = std::bit_cast<double>(wall_times_.read(bytes_.get() + wall_times_at_, index)),
            .payload = payload(index)};
  }

  [[nodiscard]] std::int64_t first_step() const { return step(0); }
  [[nodiscard]] std::int64_t last_step() const { return step(size_ - 1U); }

  // Whether each step is greater than the one before.
  [[nodiscard]] bool is_ascending() const { return is_ascending_; }

  // The first index from `begin` up to `end` that is at `step` or after it, or else `end`. Those must not descend.
  [[nodiscard]] std::size_t seek(std::int64_t step, std::size_t begin, std::size_t end) const;

  // The indices of the block's Landmarks.
  [[nodiscard]] std::span<const std::uint8_t> landmarks() const { return {landmarks_.data(), landmark_count_}; }

  [[nodiscard]] std::size_t memory_bytes() const { return sizeof(Block) + packed_bytes() + PackedIntegers::kPadding; }

 private:
  [[nodiscard]] std::size_t packed_bytes() const { return payloads_at_ + payloads_.byte_size(size_); }
  void allocate();

  [[nodiscard]] std::uint64_t payload(std::size_t index) const {
    return payloads_.read(bytes_.get() + payloads_at_, index);
  }

  PackedIntegers steps_;
  PackedIntegers wall_times_;
  PackedIntegers payloads_;
  std::unique_ptr<char[]> bytes_;  // NOLINT(*-avoid-c-arrays): a vector's size and capacity would be dead weight.
  std::uint16_t wall_times_at_ = 0;
  std::uint16_t payloads_at_ = 0;
  std::uint16_t size_ = 0;
  std::array<std::uint8_t, Landmarks::kMost> landmarks_{};
  std::uint8_t landmark_count_ = 0;
  bool is_ascending_ = true;
};

using BlockRef = std::shared_ptr<const Block>;

}  // namespace runboard::host
