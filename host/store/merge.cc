#include "host/store/merge.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

namespace runboard::host {
namespace {

// Walks a stretch, a part of a block at a time.
class MergeCursor {
 public:
  explicit MergeCursor(const Column& stretch) : stretch_(&stretch) { enter_block(); }

  [[nodiscard]] bool is_done() const { return position_ == stretch_->size(); }
  [[nodiscard]] std::int64_t step() const { return step_; }
  // The heap's order: the lowest step, and there the earliest stretch, comes first.
  [[nodiscard]] bool comes_after(const MergeCursor& other) const {
    return std::tie(step_, stretch_) > std::tie(other.step_, other.stretch_);
  }

  // The block that it stands at the beginning of, if all of that is in the stretch, and more follows it.
  [[nodiscard]] const Block* whole_block() const {
    const bool is_whole = index_ == 0 && end_ == block_->size() && position_ + end_ < stretch_->size();
    return is_whole ? block_ : nullptr;
  }
  [[nodiscard]] std::int64_t step_after_block() const { return stretch_->at(position_ + end_).step; }

  Column take_block() {
    const auto first = position_;
    position_ += end_;
    enter_block();
    return stretch_->slice(first, position_);
  }

  Entry take() {
    const Entry entry = block_->at(index_++);
    ++position_;
    if (index_ == end_) {
      enter_block();
    } else {
      step_ = block_->step(index_);
    }
    return entry;
  }

 private:
  void enter_block() {
    stretch_->slice(position_).for_each_part([this](const BlockRef& block, std::size_t begin, std::size_t end) {
      std::tie(block_, index_, end_) = std::tuple(block.get(), begin, end);
      step_ = block->step(begin);
      return false;
    });
  }

  const Column* stretch_;
  std::uint64_t position_ = 0;
  const Block* block_ = nullptr;
  std::size_t index_ = 0;
  std::size_t end_ = 0;
  std::int64_t step_ = 0;
};

}  // namespace

void merge_by_step(std::span<const Column> stretches, ColumnBuilder& line, ColumnBuilder& repeats) {
  const auto comes_after = [](const MergeCursor& left, const MergeCursor& right) { return left.comes_after(right); };
  std::vector<MergeCursor> heap;
  for (const Column& stretch : stretches) {
    if (!stretch.empty()) heap.emplace_back(stretch);
  }
  std::ranges::make_heap(heap, comes_after);

  std::optional<Entry> held;  // Until the next entry shows whether it is the last at its step.
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, comes_after);
    MergeCursor& cursor = heap.back();
    if (held) (held->step == cursor.step() ? repeats : line).append(*held);
    held.reset();

    const Block* block = cursor.whole_block();
    const bool is_alone = block != nullptr && (heap.size() == 1 || block->last_step() < heap.front().step());
    if (is_alone && block->is_ascending() && block->last_step() < cursor.step_after_block()) {
      line.append(cursor.take_block());
    } else if (block != nullptr && cursor.step() == cursor.step_after_block()) {
      repeats.append(cursor.take_block());
    } else {
      held = cursor.take();
    }

    if (cursor.is_done()) {
      heap.pop_back();
    } else {
      std::ranges::push_heap(heap, comes_after);
    }
  }
  if (held) line.append(*held);
}

}  // namespace runboard::host
