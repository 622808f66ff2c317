#include "host/store/block.h"

#include <algorithm>
#include <ranges>

namespace runboard::host {

// NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): the columns are written before they are read.
Block::Block(std::span<const Entry> entries) : size_(static_cast<std::uint16_t>(entries.size())) {
  std::array<std::uint64_t, kCapacity> steps;
  std::array<std::uint64_t, kCapacity> wall_times;
  std::array<std::uint64_t, kCapacity> payloads;
  // NOLINTEND(cppcoreguidelines-pro-type-member-init)
  Landmarks landmarks;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Entry& entry = entries[index];
    steps[index] = static_cast<std::uint64_t>(entry.step);
    wall_times[index] = std::bit_cast<std::uint64_t>(entry.wall_time);
    payloads[index] = entry.payload;
    landmarks.add(index, entry.value());
  }
  landmarks.drain([this](std::uint64_t index) { landmarks_[landmark_count_++] = static_cast<std::uint8_t>(index); });
  is_ascending_ = std::ranges::adjacent_find(entries, std::greater_equal{}, &Entry::step) == entries.end();

  const auto filled = [this](const auto& column) { return std::span(column).first(size_); };
  steps_ = PackedIntegers(filled(steps));
  wall_times_ = PackedIntegers(filled(wall_times));
  payloads_ = PackedIntegers(filled(payloads));
  allocate();
  steps_.write(filled(steps), bytes_.get());
  wall_times_.write(filled(wall_times), bytes_.get() + wall_times_at_);
  payloads_.write(filled(payloads), bytes_.get() + payloads_at_);
}

Block::Block(ArchiveReader& archive) : steps_(archive), wall_times_(archive), payloads_(archive) {
  std::uint8_t ascends = 0;
  std::string_view packed;
  archive(size_, landmarks_, landmark_count_, ascends, packed);
  ArchiveReader::require(size_ >= 1 && size_ <= kCapacity && landmark_count_ <= landmarks_.size() &&
                         std::ranges::max(landmarks_) < size_);
  is_ascending_ = ascends != 0;
  allocate();
  ArchiveReader::require(packed.size() == packed_bytes());
  std::ranges::copy(packed, bytes_.get());
}

void Block::save(ArchiveWriter& archive) const {
  for (const PackedIntegers* column : {&steps_, &wall_times_, &payloads_}) column->save(archive);
  archive(size_, landmarks_, landmark_count_, static_cast<std::uint8_t>(is_ascending_),
          std::string_view(bytes_.get(), packed_bytes()));
}

void Block::allocate() {
  wall_times_at_ = static_cast<std::uint16_t>(steps_.byte_size(size_));
  payloads_at_ = static_cast<std::uint16_t>(wall_times_at_ + wall_times_.byte_size(size_));
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  bytes_ = std::make_unique_for_overwrite<char[]>(packed_bytes() + PackedIntegers::kPadding);
  std::fill_n(bytes_.get() + packed_bytes(), PackedIntegers::kPadding, '\0');
}

std::size_t Block::seek(std::int64_t step, std::size_t begin, std::size_t end) const {
  const auto indices = std::views::iota(static_cast<unsigned>(begin), static_cast<unsigned>(end));
  const auto found = std::ranges::partition_point(indices, [&](unsigned index) { return this->step(index) < step; });
  return begin + static_cast<std::size_t>(found - indices.begin());
}

}  // namespace runboard::host
