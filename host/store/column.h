// A sequence of entries in sealed blocks. A Column never changes, and neither a copy nor a slice of it copies a block.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "host/store/block.h"

namespace runboard::host {

class Column {
 public:
  Column() = default;

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Entry at(std::uint64_t index) const;
  [[nodiscard]] Entry front() const { return at(0); }
  [[nodiscard]] Entry back() const { return at(size_ - 1); }

  // The entries from `first` up to `last`. Either may lie past the end.
  [[nodiscard]] Column slice(std::uint64_t first, std::uint64_t last = UINT64_MAX) const;

  // The number of entries before `step`, and of those up to and at it. Steps must not descend.
  [[nodiscard]] std::uint64_t count_before(std::int64_t step) const;
  [[nodiscard]] std::uint64_t count_up_to(std::int64_t step) const {
    return step == INT64_MAX ? size_ : count_before(step + 1);
  }

  // Calls `visit(block, begin, end)` for the parts of blocks that hold the entries, for as long as it returns true.
  void for_each_part(const auto& visit) const {
    if (empty()) return;
    blocks_->for_each_part(offset_, offset_ + size_, [&](const Slot& slot, std::size_t begin, std::size_t end) {
      return visit(slot.block, begin, end);
    });
  }

  // Visits the entries, for as long as `visit` returns true.
  void for_each(const auto& visit) const {
    for_each_part([&](const BlockRef& block, std::size_t begin, std::size_t end) {
      while (begin < end && visit(block->at(begin))) ++begin;
      return begin == end;
    });
  }

  // Visits the Landmarks of each bucket of `bucket_steps` steps, for as long as `visit` returns true. A block that lies
  // within one bucket is not read. Steps must not descend.
  void for_each_landmark(std::uint64_t bucket_steps, const std::function<bool(const Entry&)>& visit) const;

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

  // Each Column reads only the slots that were filled when it was made. So a builder may fill the next one in place,
  // provided that it is the first to claim it. The array is never resized.
  struct SharedSlots {
    explicit SharedSlots(std::size_t capacity) : slots(capacity) {}

    std::vector<Slot> slots;
    std::atomic<std::size_t> claimed = 0;
  };

  // Positions here count from the first block, wherever a slice begins.
  struct Blocks {
    [[nodiscard]] std::size_t slot_count() const { return sealed_count + (tail.block ? 1 : 0); }
    [[nodiscard]] const Slot& slot(std::size_t index) const {
      return index < sealed_count ? sealed->slots[index] : tail;
    }
    [[nodiscard]] std::size_t slot_of(std::uint64_t position) const;
    void add_whole_slots(Landmarks& landmarks, std::size_t begin, std::size_t end) const;

    void for_each_part(std::uint64_t first, std::uint64_t last, const auto& visit) const {
      if (first >= last) return;
      for (auto index = slot_of(first); index < slot_count() && slot(index).first < last; ++index) {
        const Slot& part = slot(index);
        const std::size_t begin = std::max(first, part.first) - part.first;
        const std::size_t end = std::min(last - part.first, part.block->size());
        if (!visit(part, begin, end)) return;
      }
    }

    std::shared_ptr<SharedSlots> sealed;
    std::size_t sealed_count = 0;
    Slot tail;  // The last, partly filled block, if any. Its `first` is always the number of sealed entries.
  };

  Column(std::shared_ptr<const Blocks> blocks, std::uint64_t offset, std::uint64_t size)
      : blocks_(std::move(blocks)), offset_(offset), size_(size) {}

  std::shared_ptr<const Blocks> blocks_;
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
};

// Belongs to one thread at a time. The Columns that it begins with or gives may be read from any.
class ColumnBuilder {
 public:
  ColumnBuilder() = default;
  // Goes on from `start`. That costs one block's entries, unless another builder has gone on from there before.
  explicit ColumnBuilder(const Column& start);

  [[nodiscard]] std::uint64_t size() const { return blocks_.tail.first + open_.size(); }

  // A smaller `block_size` keeps fewer entries uncompressed, and compresses them less well.
  void append(const Entry& entry, std::size_t block_size = Block::kCapacity) {
    open_.push_back(entry);
    if (open_.size() >= block_size) [[unlikely]] {
      seal_open();
    }
  }

  // Shares the block, without copying its entries.
  void append(BlockRef block);
  // Shares its whole blocks, unless they are small.
  void append(const Column& column);

  [[nodiscard]] Column finish() &&;

 private:
  void seal_open();
  void seal(BlockRef block);

  Column::Blocks blocks_;  // With no tail.
  std::vector<Entry> open_;
};

}  // namespace runboard::host
