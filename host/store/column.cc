#include "host/store/column.h"

#include <cmath>
#include <limits>
#include <ranges>
#include <utility>

namespace runboard::host {
namespace {

// Below this many entries, a block's fixed cost outweighs that of copying them.
constexpr std::size_t kSmallestSharedBlock = 64;

std::int64_t last_step_of_bucket(std::int64_t step, std::uint64_t width) {
  const auto bits = static_cast<std::uint64_t>(step);
  const auto steps_left = width - 1 - (bits - (static_cast<std::uint64_t>(bucket_of_step(step, width)) * width));
  constexpr auto kHighest = std::numeric_limits<std::int64_t>::max();
  return steps_left > static_cast<std::uint64_t>(kHighest) - bits ? kHighest
                                                                  : static_cast<std::int64_t>(bits + steps_left);
}

// The first index from `begin` up to `end` for which `holds` is false, or else `end`.
std::size_t end_of_those(std::size_t begin, std::size_t end, const auto& holds) {
  const auto indices = std::views::iota(static_cast<std::ptrdiff_t>(begin), static_cast<std::ptrdiff_t>(end));
  const auto found = std::ranges::partition_point(
      indices, [&](std::ptrdiff_t index) { return holds(static_cast<std::size_t>(index)); });
  return begin + static_cast<std::size_t>(found - indices.begin());
}

}  // namespace

std::size_t Column::Blocks::slot_of(std::uint64_t position) const {
  if (position >= tail.first) return sealed_count;
  return end_of_those(1, sealed_count, [&](std::size_t index) { return sealed->slots[index].first <= position; }) - 1;
}

Entry Column::at(std::uint64_t index) const {
  const Slot& found = blocks_->slot(blocks_->slot_of(offset_ + index));
  return found.block->at(offset_ + index - found.first);
}

Column Column::slice(std::uint64_t first, std::uint64_t last) const {
  last = std::min(last, size_);
  return first < last ? Column(blocks_, offset_ + first, last - first) : Column();
}

std::uint64_t Column::count_before(std::int64_t step) const {
  if (empty()) return 0;
  // The last block's own last step may lie outside the slice, so that block is never asked for it.
  const auto index = end_of_those(blocks_->slot_of(offset_), blocks_->slot_of(offset_ + size_ - 1),
                                  [&](std::size_t each) { return blocks_->slot(each).block->last_step() < step; });
  const Slot& found = blocks_->slot(index);
  const std::size_t begin = std::max(offset_, found.first) - found.first;
  const std::size_t end = std::min(offset_ + size_ - found.first, found.block->size());
  return found.first + found.block->seek(step, begin, end) - offset_;
}

Column::Slot Column::Slot::of(BlockRef block, std::uint64_t first) {
  Slot slot{.block = std::move(block), .first = first, .lowest = HUGE_VAL, .highest = -HUGE_VAL};
  for (const auto index : slot.block->landmarks()) {
    const double value = slot.block->value(index);
    slot.lowest = std::isfinite(value) ? std::min(slot.lowest, value) : NAN;
    slot.highest = std::max(slot.highest, value);
  }
  return slot;
}

// Unless a value is not finite, four of the blocks have all the landmarks.
void Column::Blocks::add_whole_slots(Landmarks& landmarks, std::size_t begin, std::size_t end) const {
  const auto add = [&](const Slot& chosen) {
    for (const auto index : chosen.block->landmarks()) landmarks.add(chosen.first + index, chosen.block->value(index));
  };
  auto [lowest, highest] = std::pair(begin, begin);
  bool is_finite = true;
  for (auto index = begin; index < end; ++index) {
    is_finite = is_finite && !std::isnan(slot(index).lowest);
    if (slot(index).lowest < slot(lowest).lowest) lowest = index;
    if (slot(index).highest > slot(highest).highest) highest = index;
  }
  for (auto index = begin; index < end; ++index) {
    if (!is_finite || index == begin || index == lowest || index == highest || index + 1 == end) add(slot(index));
  }
}

void Column::for_each_landmark(std::uint64_t bucket_steps, const std::function<bool(const Entry&)>& visit) const {
  Landmarks landmarks;
  const auto add_entries = [&](const Slot& slot, std::size_t begin, std::size_t end) {
    const Block& block = *slot.block;
    if (end - begin == block.size()) {
      for (const auto index : block.landmarks()) landmarks.add(slot.first + index, block.value(index));
    } else {
      for (; begin < end; ++begin) landmarks.add(slot.first + begin, block.value(begin));
    }
    return true;
  };
  bool is_wanted = true;
  for (auto first = offset_; first < offset_ + size_ && is_wanted;) {
    const auto last_step = last_step_of_bucket(at(first - offset_).step, bucket_steps);
    const auto end = std::max(offset_ + count_up_to(last_step), first + 1);
    // The blocks strictly between those of its first and its last entry lie wholly in the bucket.
    const auto inner_begin = blocks_->slot_of(first) + 1;
    const auto inner_end = blocks_->slot_of(end - 1);
    if (inner_begin < inner_end) {
      blocks_->for_each_part(first, blocks_->slot(inner_begin).first, add_entries);
      blocks_->add_whole_slots(landmarks, inner_begin, inner_end);
      first = blocks_->slot(inner_end).first;
    }
    blocks_->for_each_part(first, end, add_entries);
    landmarks.drain([&](std::uint64_t position) { is_wanted = is_wanted && visit(at(position - offset_)); });
    first = end;
  }
}

ColumnBuilder::ColumnBuilder(const Column& start) {
  if (!start.empty() && start.offset_ == 0) {
    const Column::Blocks& blocks = *start.blocks_;
    blocks_.sealed = blocks.sealed;
    blocks_.sealed_count = blocks.slot_of(start.size() - 1);
    const Column::Slot& last = blocks.slot(blocks_.sealed_count);
    blocks_.tail.first = last.first;
    const bool is_whole = last.first + last.block->size() == start.size();
    if (blocks_.sealed_count < blocks.sealed_count && is_whole && last.block->size() >= kSmallestSharedBlock) {
      ++blocks_.sealed_count;
      blocks_.tail.first = start.size();
    }
    for (std::size_t index = 0; size() < start.size(); ++index) open_.push_back(last.block->at(index));
  } else {
    append(start);
  }
}

void ColumnBuilder::append(const Column& column) {
  column.for_each_part([this](const BlockRef& block, std::size_t begin, std::size_t end) {
    if (end - begin == block->size() && block->size() >= kSmallestSharedBlock) {
      append(block);
    } else {
      for (; begin < end; ++begin) append(block->at(begin));
    }
    return true;
  });
}

void ColumnBuilder::append(BlockRef block) {
  if (!open_.empty()) seal_open();
  seal(std::move(block));
}

Column ColumnBuilder::finish() && {
  const auto count = size();
  if (count == 0) return {};
  if (!open_.empty()) blocks_.tail = Column::Slot::of(std::make_shared<const Block>(open_), blocks_.tail.first);
  open_ = std::vector<Entry>();
  return {std::make_shared<const Column::Blocks>(std::move(blocks_)), 0, count};
}

void ColumnBuilder::seal_open() {
  seal(std::make_shared<const Block>(open_));
  open_.clear();
}

void ColumnBuilder::seal(BlockRef block) {
  auto& shared = blocks_.sealed;
  const auto count = blocks_.sealed_count;
  auto unclaimed = count;
  const bool has_room = shared && count < shared->slots.size();
  const bool is_ours = has_room && shared->claimed.compare_exchange_strong(unclaimed, count + 1);
  if (!is_ours) {
    auto own = std::make_shared<Column::SharedSlots>((count * 3 / 2) + 1);
    if (shared) std::copy_n(shared->slots.begin(), count, own->slots.begin());
    own->claimed = count + 1;
    shared = std::move(own);
  }
  const auto first = blocks_.tail.first;
  blocks_.tail.first += block->size();
  shared->slots[blocks_.sealed_count++] = Column::Slot::of(std::move(block), first);
}

}  // namespace runboard::host
