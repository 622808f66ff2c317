#include "host/store/column.h"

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

void Column::for_each_landmark(std::uint64_t first, std::uint64_t last, std::uint64_t bucket_steps,
                               const std::function<bool(const Entry&)>& visit) const {
  if (first >= std::min(last, size())) return;
  Landmarks landmarks;
  auto bucket_ends = last_step_of_bucket(at(first).step, bucket_steps);
  bool is_wanted = true;
  const auto close_bucket = [&] {
    landmarks.drain([&](std::uint64_t position) { is_wanted = is_wanted && visit(at(position)); });
  };

  for_each_part(first, last, [&](const BlockRef& block, std::size_t begin, std::size_t end, std::uint64_t position) {
    while (begin < end) {
      if (const auto step = block->step(begin); step > bucket_ends) {
        close_bucket();
        bucket_ends = last_step_of_bucket(step, bucket_steps);
      }
      if (end - begin == block->size() && block->last_step() <= bucket_ends) {
        for (const auto index : block->landmarks()) landmarks.add(position + index, block->value(index));
        break;
      }
      for (; begin < end && block->step(begin) <= bucket_ends; ++begin) {
        landmarks.add(position + begin, block->value(begin));
      }
    }
    return is_wanted;
  });
  close_bucket();
}

void ColumnBuilder::append(BlockRef block) {
  if (column_.tail_.block) seal(std::exchange(column_.tail_.block, nullptr));
  if (!open_.empty()) seal_open();
  seal(std::move(block));
}

Column ColumnBuilder::snapshot() {
  if (!open_.empty()) column_.tail_.block = std::make_shared<const Block>(open_);
  open_ = std::vector<Entry>();
  return column_;
}

void ColumnBuilder::reopen_tail() {
  const BlockRef tail = std::exchange(column_.tail_.block, nullptr);
  if (!tail) return;
  open_.reserve(Block::kCapacity);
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
  (*slots)[column_.sealed_count_++] = {.block = std::move(block), .first = first};
}

}  // namespace runboard::host
