#include "host/store/block.h"

#include <algorithm>
#include <cstring>

#include "host/store/partition_point.h"

namespace runboard::host {

std::size_t Block::encode(std::span<const Entry> entries, Buffer& buffer) {
  static_assert(std::has_unique_object_representations_v<Header>);
  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): the columns are written before they are read.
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

  std::size_t written = sizeof(Header);
  const auto pack = [&](const auto& column) {
    const auto words = std::span(column).first(entries.size());
    const PackedIntegers packing(words);
    packing.write(words, &buffer[written]);
    written += packing.byte_size(words.size());
    return packing;
  };
  Header header{};
  header.steps = pack(steps);
  header.wall_times = pack(wall_times);
  header.payloads = pack(payloads);
  header.last_index = static_cast<std::uint8_t>(entries.size() - 1);
  landmarks.drain(
      [&](std::uint64_t index) { header.landmarks[header.landmark_count++] = static_cast<std::uint8_t>(index); });
  std::memcpy(buffer.data(), &header, sizeof header);
  return written;
}

Block::Block(const char* bytes)
    : header_(load_unaligned<Header>(bytes)),
      steps_(bytes + sizeof(Header)),
      wall_times_(steps_ + header_.steps.byte_size(size())),
      payloads_(wall_times_ + header_.wall_times.byte_size(size())) {}

bool Block::makes_sense(std::size_t byte_count) const {
  std::size_t needed = sizeof(Header);
  for (const PackedIntegers& column : {header_.steps, header_.wall_times, header_.payloads}) {
    if (!column.makes_sense()) return false;
    needed += column.byte_size(size());
  }
  return needed == byte_count && header_.landmark_count <= Landmarks::kMost &&
         std::ranges::max(header_.landmarks) < size();
}

std::size_t Block::seek(std::int64_t step, std::size_t begin, std::size_t end) const {
  return partition_point(begin, end, [&](std::size_t index) { return this->step(index) < step; });
}

}  // namespace runboard::host
