#include "host/store/column.h"

#include <cmath>
#include <limits>
#include <ranges>
#include <utility>

namespace runboard::host {
namespace {

std::int64_t last_step_of_bucket(std::int64_t step, std::uint64_t width) {
  const auto bits = static_cast<std::uint64_t>(step);
  const auto steps_left = width - 1 - (bits - (static_cast<std::uint64_t>(bucket_of_step(step, width)) * width));
  constexpr auto kHighest = std::numeric_limits<std::int64_t>::max();
  return steps_left > static_cast<std::uint64_t>(kHighest) - bits ? kHighest
                                                                  : static_cast<std::int64_t>(bits + steps_left);
}

}  // namespace

std::size_t Column::count_slots_while(const auto& holds) const {
  const auto indices = std::views::iota(std::ptrdiff_t{0}, static_cast<std::ptrdiff_t>(slot_count()));
  const auto found = std::ranges::partition_point(
      indices, [&](std::ptrdiff_t index) { return holds(slot(static_cast<std::size_t>(index))); });
  return static_cast<std::size_t>(found - indices.begin());
}

std::size_t Column::slot_of(std::uint64_t index) const {
  return count_slots_while([index](const Slot& slot) { return slot.first <= index; }) - 1;
}

Entry Column::at(std::uint64_t index) const {
  const Slot& found = slot(slot_of(index));
  return found.block->at(index - found.first);
}

std::uint64_t Column::seek(std::int64_t step) const {
  const auto index = count_slots_while([step](const Slot& slot) { return slot.block->last_step() < step; });
  return index == slot_count() ? size() : slot(index).first + slot(index).block->seek(step);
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
void Column::add_whole_slots(Landmarks& landmarks, std::size_t begin, std::size_t end) const {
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

void Column::for_each_landmark(std::uint64_t first, std::uint64_t last, std::uint64_t bucket_steps,
                               const std::function<bool(const Entry&)>& visit) const {
  last = std::min(last, size());
  Landmarks landmarks;
  const auto add_entries = [&](const BlockRef& block, std::size_t begin, std::size_t end, std::uint64_t position) {
    if (end - begin == block->size()) {
      for (const auto index : block->landmarks()) landmarks.add(position + index, block->value(index));
    } else {
      for (; begin < end; ++begin) landmarks.add(position + begin, block->value(begin));
    }
    return true;
  };
  for (bool is_wanted = true; first < last && is_wanted;) {
    const auto last_step = last_step_of_bucket(at(first).step, bucket_steps);
    const bool is_open = last_step == std::numeric_limits<std::int64_t>::max();
    const auto end = is_open ? last : std::clamp(seek(last_step + 1), first + 1, last);
    // The blocks strictly between those of its first and its last entry lie wholly in the bucket.
    const auto inner_begin = slot_of(first) + 1;
    const auto inner_end = slot_of(end - 1);
    if (inner_begin < inner_end) {
      for_each_part(first, slot(inner_begin).first, add_entries);
      add_whole_slots(landmarks, inner_begin, inner_end);
      first = slot(inner_end).first;
    }
    for_each_part(first, end, add_entries);
    landmarks.drain([&](std::uint64_t position) { is_wanted = is_wanted && visit(at(position)); });
    first = end;
  }
}

void ColumnBuilder::append(const Column& column) {
  for (std::size_t index = 0; index < column.slot_count(); ++index) append(column.slot(index).block);
}

void ColumnBuilder::append(BlockRef block) {
  if (column_.tail_.block) seal(std::exchange(column_.tail_.block, nullptr));
  if (!open_.empty()) seal_open();
  seal(std::move(block));
}

Column ColumnBuilder::snapshot() {
  if (!open_.empty()) column_.tail_ = Column::Slot::of(std::make_shared<const Block>(open_), column_.tail_.first);
  open_ = std::vector<Entry>();
  return column_;
}

void ColumnBuilder::reopen_tail() {
  open_.reserve(Block::kCapacity / 8);
  const BlockRef tail = std::exchange(column_.tail_.block, nullptr);
  if (!tail) return;
  for (std::size_t index = 0; index < tail->size(); ++index) open_.push_back(tail->at(index));
}

void ColumnBuilder::seal_open() {
  seal(std::make_shared<const Block>(open_));
  open_.clear();
}

void ColumnBuilder::seal(BlockRef block) {
  auto& slots = column_.sealed_;
  if (!slots || slots->size() == column_.sealed_count_) {
    // Earlier Columns go on reading the old array.
    auto larger = std::make_shared<std::vector<Column::Slot>>((column_.sealed_count_ * 3 / 2) + 1);
    if (slots) std::ranges::copy(*slots, larger->begin());
    slots = std::move(larger);
  }
  const auto first = std::exchange(column_.tail_.first, column_.tail_.first + block->size());
  (*slots)[column_.sealed_count_++] = Column::Slot::of(std::move(block), first);
}

}  // namespace runboard::host
