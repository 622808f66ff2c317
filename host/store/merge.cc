#include "host/store/merge.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

namespace runboard::host {
namespace {

// Walks a stretch, and decodes a block's worth of it at a time.
class MergeCursor {
 public:
  explicit MergeCursor(const Column& stretch) : stretch_(&stretch) { enter_extent(); }

  [[nodiscard]] bool is_done() const { return position_ == stretch_->size(); }
  [[nodiscard]] std::int64_t step() const { return step_; }
  // The heap's order: the lowest step, and there the earliest stretch, comes first.
  [[nodiscard]] bool comes_after(const MergeCursor& other) const {
    return std::tie(step_, stretch_) > std::tie(other.step_, other.stretch_);
  }

  // The extent that it stands at the beginning of, if all of that is in the stretch, and more follows it.
  [[nodiscard]] const Extent::Summary* whole_extent() const { return whole_; }
  [[nodiscard]] std::int64_t step_after_extent() const { return stretch_->at(extent_end_).step; }

  Column take_extent() {
    Column taken = stretch_->slice(position_, extent_end_);
    position_ = extent_end_;
    enter_extent();
    return taken;
  }

  Entry take() {
    if (next_ == decoded_.size()) decode();
    const Entry entry = decoded_[next_++];
    whole_ = nullptr;
    ++position_;
    if (position_ == extent_end_) {
      enter_extent();
      return entry;
    }
    if (next_ == decoded_.size()) decode();
    step_ = decoded_[next_].step;
    return entry;
  }

 private:
  void enter_extent() {
    stretch_->slice(position_).for_each_part([this](const ExtentRef& extent, std::size_t begin, std::size_t end) {
      extent_end_ = position_ + (end - begin);
      whole_ = end - begin == extent->size() && extent_end_ < stretch_->size() ? &extent->summary() : nullptr;
      step_ = stretch_->at(position_).step;
      return false;
    });
  }

  void decode() {
    decoded_.clear();
    next_ = 0;
    stretch_->slice(position_, std::min(position_ + Block::kCapacity, extent_end_))
        .for_each([this](const Entry& entry) {
          decoded_.push_back(entry);
          return true;
        });
  }

  const Column* stretch_;
  std::uint64_t position_ = 0;
  std::uint64_t extent_end_ = 0;
  const Extent::Summary* whole_ = nullptr;
  std::int64_t step_ = 0;
  std::vector<Entry> decoded_;
  std::size_t next_ = 0;
};

}  // namespace

void merge_by_step(std::span<const Column> stretches, ColumnBuilder& line, ColumnBuilder& repeats) {
  const auto comes_after = [](const MergeCursor* left, const MergeCursor* right) { return left->comes_after(*right); };
  std::vector<MergeCursor> cursors;
  cursors.reserve(stretches.size());
  std::vector<MergeCursor*> heap;
  for (const Column& stretch : stretches) {
    if (!stretch.empty()) heap.push_back(&cursors.emplace_back(stretch));
  }
  std::ranges::make_heap(heap, comes_after);

  std::optional<Entry> held;  // Until the next entry shows whether it is the last at its step.
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, comes_after);
    MergeCursor& cursor = *heap.back();
    if (held && held->step == cursor.step()) {
      repeats.append(*held);
    } else if (held) {
      line.append(*held);
    }
    held.reset();

    const Extent::Summary* extent = cursor.whole_extent();
    const bool is_alone = extent != nullptr && (heap.size() == 1 || extent->last.step < heap.front()->step());
    if (is_alone && extent->is_ascending != 0 && extent->last.step < cursor.step_after_extent()) {
      line.append(cursor.take_extent());
    } else if (extent != nullptr && cursor.step() == cursor.step_after_extent()) {
      repeats.append(cursor.take_extent());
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
