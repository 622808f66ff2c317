// A sequence of entries in sealed extents. A Column never changes, and neither a copy nor a slice of it copies one.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "host/store/extent.h"

namespace runboard::host {

class Column {
 public:
  Column() = default;
  explicit Column(std::span<const ExtentRef> extents);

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

  // Calls `visit(extent, begin, end)` for the parts of extents that hold the entries, for as long as it returns true.
  void for_each_part(const auto& visit) const {
    if (empty()) return;
    const auto last = offset_ + size_;
    for (auto index = slots_->index_of(offset_); index < slots_->count() && slots_->at(index).first < last; ++index) {
      const Slot& slot = slots_->at(index);
      const std::size_t begin = std::max(offset_, slot.first) - slot.first;
      if (!visit(slot.extent, begin, std::min(last - slot.first, slot.extent->size()))) return;
    }
  }

  // Visits the entries, for as long as `visit` returns true.
  void for_each(const auto& visit) const {
    const auto visit_block = [&](const Block& block, std::size_t begin, std::size_t end) {
      while (begin < end && visit(block.at(begin))) ++begin;
      return begin == end;
    };
    for_each_part([&](const ExtentRef& extent, std::size_t begin, std::size_t end) {
      if (begin + 1 == extent->size()) return visit(extent->summary().last);
      if (end == 1) return visit(extent->summary().first);
      return ExtentReader(*extent).for_each_part(begin, end, visit_block);
    });
  }

  // Stands for the entries. It lasts from one start to the next, for as long as they are cut into the same extents.
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  friend class ColumnBuilder;

  struct Slot {
    ExtentRef extent;
    std::uint64_t first = 0;
  };

  // Each Column reads only the slots that were filled when it was made. So a builder may fill the next one in place,
  // provided that it is the first to claim it. The array is never resized.
  struct SharedSlots {
    explicit SharedSlots(std::size_t capacity) : slots(capacity) {}

    std::vector<Slot> slots;
    std::atomic<std::size_t> claimed = 0;
  };

  // Positions here count from the first extent, wherever a slice begins.
  struct Slots {
    [[nodiscard]] std::size_t count() const { return sealed_count + (tail.extent ? 1 : 0); }
    [[nodiscard]] const Slot& at(std::size_t index) const { return index < sealed_count ? sealed->slots[index] : tail; }
    [[nodiscard]] std::size_t index_of(std::uint64_t position) const;

    std::shared_ptr<SharedSlots> sealed;
    std::size_t sealed_count = 0;
    Slot tail;  // The last, partly filled block, if any. Its `first` is always the number of sealed entries.
  };

  Column(std::shared_ptr<const Slots> slots, std::uint64_t offset, std::uint64_t size)
      : slots_(std::move(slots)), offset_(offset), size_(size) {}

  std::shared_ptr<const Slots> slots_;
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
};

// Belongs to one thread at a time. The Columns that it begins with or gives may be read from any.
class ColumnBuilder {
 public:
  ColumnBuilder() = default;
  // Goes on from `start`. That costs at most one extent's entries, unless another builder has gone on from there
  // before.
  explicit ColumnBuilder(const Column& start);

  [[nodiscard]] std::uint64_t size() const { return slots_.tail.first + blocks_.size() + open_.size(); }

  // A smaller `block_size` keeps fewer entries uncompressed, and compresses them less well.
  void append(const Entry& entry, std::size_t block_size = Block::kCapacity) {
    if (open_.size() == open_.capacity()) [[unlikely]] {
      make_room(block_size);
    }
    open_.push_back(entry);
    if (open_.size() >= block_size) [[unlikely]] {
      encode_open();
    }
  }

  // Where the next entry goes.
  [[gnu::always_inline]] void prefetch() const { __builtin_prefetch(open_.data() + open_.size(), 1); }

  // Shares the extent, without copying its entries.
  void append(ExtentRef extent);
  // Shares its whole extents, unless they are small.
  void append(const Column& column);

  [[nodiscard]] Column finish() &&;

 private:
  void make_room(std::size_t block_size);
  void encode_open();
  void seal_all();
  void seal(ExtentRef extent);

  // Entries move from `open_` to `blocks_` to `slots_`, which has no tail.
  std::vector<Entry> open_;
  ExtentBuilder blocks_;
  Column::Slots slots_;
};

}  // namespace runboard::host
