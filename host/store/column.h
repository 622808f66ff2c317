// A sequence of entries in sealed blocks. A Column never changes, and taking one from its builder copies no blocks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "host/store/block.h"

namespace runboard::host {

class Column {
 public:
  [[nodiscard]] std::uint64_t size() const { return tail_.first + (tail_.block ? tail_.block->size() : 0); }
  [[nodiscard]] Entry at(std::uint64_t index) const;
  [[nodiscard]] std::size_t block_count() const { return slot_count(); }

  // The number of entries before `step`. Steps must not descend.
  [[nodiscard]] std::uint64_t seek(std::int64_t step) const;

  // Calls `visit(block, begin, end, position of the block)` for the parts of blocks that hold the entries from `first`
  // up to `last`, for as long as it returns true.
  void for_each_part(std::uint64_t first, std::uint64_t last, const auto& visit) const {
    last = std::min(last, size());
    if (first >= last) return;
    for (auto index = slot_of(first); index < slot_count() && slot(index).first < last; ++index) {
      const BlockRef& block = slot(index).block;
      const auto position = slot(index).first;
      const std::size_t begin = std::max(first, position) - position;
      const std::size_t end = std::min(last - position, block->size());
      if (!visit(block, begin, end, position)) return;
    }
  }

  // Visits the Landmarks of each bucket of `bucket_steps` steps, among the entries from `first` up to `last`, for as
  // long as `visit` returns true. A block that lies within one bucket is not read. Steps must not descend.
  void for_each_landmark(std::uint64_t first, std::uint64_t last, std::uint64_t bucket_steps,
                         const std::function<bool(const Entry&)>& visit) const;

 private:
  friend class ColumnBuilder;

  // Its extremes are here too, so that a chart of millions of points finds them without visiting each block.
  struct Slot {
    static Slot of(BlockRef block, std::uint64_t first);

    BlockRef block;
    std::uint64_t first = 0;
    double lowest = 0;  // NaN if any value is not finite.
    double highest = 0;
  };

  void add_whole_slots(Landmarks& landmarks, std::size_t begin, std::size_t end) const;

  [[nodiscard]] std::size_t slot_count() const { return sealed_count_ + (tail_.block ? 1 : 0); }
  [[nodiscard]] const Slot& slot(std::size_t index) const { return index < sealed_count_ ? (*sealed_)[index] : tail_; }
  [[nodiscard]] std::size_t slot_of(std::uint64_t index) const;
  [[nodiscard]] std::size_t count_slots_while(const auto& holds) const;

  // Shared with the builder, which never resizes it and writes only beyond our sealed_count_.
  std::shared_ptr<std::vector<Slot>> sealed_;
  std::size_t sealed_count_ = 0;
  Slot tail_;  // The last, partly filled block, if any. Its `first` is always the number of sealed entries.
};

// Belongs to one thread at a time. The Columns taken from it may be read from any.
class ColumnBuilder {
 public:
  [[nodiscard]] std::uint64_t size() const { return column_.size() + open_.size(); }

  // A smaller `block_size` keeps fewer entries uncompressed, and compresses them less well.
  void append(const Entry& entry, std::size_t block_size = Block::kCapacity) {
    if (open_.empty()) [[unlikely]] {
      reopen_tail();
    }
    open_.push_back(entry);
    if (open_.size() >= block_size) [[unlikely]] {
      seal_open();
    }
  }

  // Shares the block, without copying its entries.
  void append(BlockRef block);
  void append(const Column& column);

  // Compresses what is still open, so a builder at rest holds nothing uncompressed.
  [[nodiscard]] Column snapshot();

 private:
  void reopen_tail();
  void seal_open();
  void seal(BlockRef block);

  Column column_;
  std::vector<Entry> open_;
};

}  // namespace runboard::host
