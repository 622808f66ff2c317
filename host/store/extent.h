// Up to 32 blocks of one size, sealed together. It is the unit that lies either in memory or in a segment of the cache.
//
// Its bytes are a directory and then the blocks. The directory has a checksum of each block, and the extent, which is
// always in memory, has that of the directory. So no byte of a segment is used unless it is the one that was written.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "host/store/block.h"
#include "host/store/segment.h"

namespace runboard::host {

// So that a chart of millions of points finds its extremes without visiting each block.
struct ValueRange {
  void include(const ValueRange& other) {
    lowest = other.is_finite() ? std::min(lowest, other.lowest) : NAN;
    highest = std::max(highest, other.highest);
  }
  [[nodiscard]] bool is_finite() const { return !std::isnan(lowest); }

  double lowest = HUGE_VAL;  // NaN if any value is not finite.
  double highest = -HUGE_VAL;
};

// Its entries never change, though they may move. Any thread may call it.
class Extent {
 public:
  static constexpr std::size_t kMostBlocks = 32;

  struct Summary {
    Entry first;
    Entry last;
    ValueRange values;
    std::uint32_t byte_count;
    std::uint32_t checksum;  // Of the directory.
    std::uint32_t block_size;
    std::uint16_t block_count;
    std::uint16_t is_ascending;  // Whether each step is greater than the one before.
  };

  struct DirectoryEntry {  // NOLINT(cppcoreguidelines-pro-type-member-init): a reader copies bytes into them.
    std::int64_t last_step;
    ValueRange values;
    std::uint32_t end;  // Of its bytes, counted from those of the first block.
    std::uint32_t checksum;
  };

  struct Place {
    std::shared_ptr<const char[]> bytes{};  // NOLINT(*-avoid-c-arrays). Null if it is in a segment.
    SegmentRef segment{};
    std::uint64_t offset = 0;
    // Where the segment's log file has these entries.
    MetadataRef tag{};
    std::uint64_t position = 0;
  };

  Extent(const Summary& summary, Place place);
  Extent(const Extent&) = delete;
  Extent& operator=(const Extent&) = delete;
  ~Extent();

  [[nodiscard]] const Summary& summary() const { return summary_; }
  [[nodiscard]] std::size_t size() const { return std::size_t{summary_.block_size} * summary_.block_count; }
  [[nodiscard]] std::size_t directory_bytes() const { return summary_.block_count * sizeof(DirectoryEntry); }

  [[nodiscard]] Place place() const;
  void move_to(Place place) const;

  // Appends its bytes. Throws as ExtentReader does.
  void write(std::string& out) const;

 private:
  friend class ExtentReader;

  // Makes its bytes anew from the log, and returns where they are. Throws std::runtime_error if that has changed.
  [[nodiscard]] Place rebuild(const Place& damaged) const;

  Summary summary_;
  mutable Place place_;
};

using ExtentRef = std::shared_ptr<const Extent>;

// Belongs to one thread. If a segment has lost the bytes, a method reads the log again, and throws if that fails too.
class ExtentReader {
 public:
  explicit ExtentReader(const Extent& extent);
  ExtentReader(const ExtentReader&) = delete;
  ExtentReader& operator=(const ExtentReader&) = delete;
  ~ExtentReader() = default;

  [[nodiscard]] const Extent& extent() const { return *extent_; }
  [[nodiscard]] const Extent::DirectoryEntry& about(std::size_t number) const { return directory_[number]; }
  // Valid until another is asked for.
  [[nodiscard]] const Block& block(std::size_t number);
  [[nodiscard]] std::string_view bytes_of(std::size_t number);

  // As Block::seek, among the extent's entries.
  [[nodiscard]] std::size_t seek(std::int64_t step, std::size_t begin, std::size_t end);

  // Calls `visit(block, begin, end)` for the parts of blocks that hold these entries. Returns whether it always
  // returned true, which lets it go on.
  bool for_each_part(std::size_t begin, std::size_t end, const auto& visit) {
    const std::size_t size = extent_->summary().block_size;
    for (auto number = begin / size; number * size < end; ++number) {
      const auto first = number * size;
      if (!visit(block(number), std::max(begin, first) - first, std::min(end - first, size))) return false;
    }
    return true;
  }

 private:
  // Returns where the bytes can be read, which may be `buffer`.
  const char* fetch(std::size_t offset, std::span<char> buffer, std::uint32_t checksum);

  const Extent* extent_;
  Extent::Place place_;
  std::array<Extent::DirectoryEntry, Extent::kMostBlocks> directory_;
  std::size_t block_number_ = SIZE_MAX;
  std::optional<Block> block_;
  Block::Buffer buffer_;
};

class ExtentBuilder {
 public:
  // Of one block.
  [[nodiscard]] static ExtentRef extent_of(std::span<const Entry> entries);

  [[nodiscard]] std::size_t size() const { return std::size_t{summary_.block_size} * summary_.block_count; }
  [[nodiscard]] bool has_room_for(std::size_t block_size) const {
    return size() == 0 || (summary_.block_size == block_size && summary_.block_count < Extent::kMostBlocks);
  }

  void add_block(std::span<const Entry> entries);
  // It must not be empty, and is afterwards.
  [[nodiscard]] ExtentRef finish();

 private:
  Extent::Summary summary_{};
  std::string directory_;
  std::string blocks_;
};

}  // namespace runboard::host
