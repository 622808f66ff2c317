#include "host/store/column.h"

#include <bit>
#include <utility>

#include "host/store/partition_point.h"

namespace runboard::host {
namespace {

// Below this many entries, an extent's fixed cost outweighs that of copying them.
constexpr std::size_t kSmallestSharedExtent = 64;
constexpr std::size_t kMostSpareBuffers = 128;

// The allocator is slow with this size, and a sweep would ask for it once for each tag of each run.
std::vector<std::vector<Entry>>& spare_buffers() {
  thread_local std::vector<std::vector<Entry>> spares;
  return spares;
}

}  // namespace

Column::Column(std::span<const ExtentRef> extents) {
  if (extents.empty()) return;
  auto slots = std::make_shared<Slots>();
  slots->sealed_count = extents.size() - (extents.back()->size() < Block::kCapacity ? 1 : 0);
  if (slots->sealed_count > 0) {
    slots->sealed = std::make_shared<SharedSlots>(slots->sealed_count);
    slots->sealed->claimed = slots->sealed_count;
  }
  for (std::size_t index = 0; index < slots->sealed_count; ++index) {
    slots->sealed->slots[index] = {.extent = extents[index], .first = size_};
    size_ += extents[index]->size();
  }
  slots->tail.first = size_;
  if (slots->sealed_count < extents.size()) {
    slots->tail.extent = extents.back();
    size_ += extents.back()->size();
  }
  slots_ = std::move(slots);
}

std::size_t Column::Slots::index_of(std::uint64_t position) const {
  if (position >= tail.first) return sealed_count;
  return partition_point(1, sealed_count, [&](std::size_t index) { return at(index).first <= position; }) - 1;
}

Entry Column::at(std::uint64_t index) const {
  const Slot& slot = slots_->at(slots_->index_of(offset_ + index));
  const Extent::Summary& summary = slot.extent->summary();
  const auto within = offset_ + index - slot.first;
  if (within == 0) return summary.first;
  if (within + 1 == slot.extent->size()) return summary.last;
  return ExtentReader(*slot.extent).block(within / summary.block_size).at(within % summary.block_size);
}

Column Column::slice(std::uint64_t first, std::uint64_t last) const {
  last = std::min(last, size_);
  return first < last ? Column(slots_, offset_ + first, last - first) : Column();
}

std::uint64_t Column::count_before(std::int64_t step) const {
  if (empty()) return 0;
  const auto ends_before = [&](std::size_t each) { return slots_->at(each).extent->summary().last.step < step; };
  // The last extent's own last step may lie outside the slice, so the search never asks for it.
  const auto index = partition_point(slots_->index_of(offset_), slots_->index_of(offset_ + size_ - 1), ends_before);
  const Slot& slot = slots_->at(index);
  const std::size_t begin = std::max(offset_, slot.first) - slot.first;
  const std::size_t end = std::min(offset_ + size_ - slot.first, slot.extent->size());
  if (end == slot.extent->size() && ends_before(index)) return size_;
  if (begin == 0 && slot.extent->summary().first.step >= step) return slot.first - offset_;
  return slot.first + ExtentReader(*slot.extent).seek(step, begin, end) - offset_;
}

std::uint64_t Column::fingerprint() const {
  std::uint64_t mixed = size_;
  const auto mix = [&](std::uint64_t word) { mixed = (std::rotl(mixed, 23) ^ word) * 0x9E37'79B9'7F4A'7C15U; };
  // The last extent counts by its entries, since more may come to share an extent with them.
  std::uint64_t count = 0;
  for_each_part([&](const ExtentRef& extent, std::size_t begin, std::size_t end) {
    if (begin != 0 || count + end == size_) return false;
    mix(extent->summary().checksum);
    count += end;
    return true;
  });
  slice(count).for_each([&](const Entry& entry) {
    for (const auto word : std::bit_cast<std::array<std::uint64_t, 3>>(entry)) mix(word);
    return true;
  });
  return mixed;
}

ColumnBuilder::ColumnBuilder(const Column& start) {
  if (start.empty() || start.offset_ != 0) {
    append(start);
    return;
  }
  const Column::Slots& slots = *start.slots_;
  slots_.sealed = slots.sealed;
  slots_.sealed_count = slots.index_of(start.size() - 1);
  const Column::Slot& last = slots.at(slots_.sealed_count);
  slots_.tail.first = last.first;
  const bool is_whole = last.first + last.extent->size() == start.size();
  if (slots_.sealed_count < slots.sealed_count && is_whole && last.extent->size() >= kSmallestSharedExtent) {
    ++slots_.sealed_count;
    slots_.tail.first = start.size();
  }
  start.slice(size()).for_each([this](const Entry& entry) {
    append(entry);
    return true;
  });
}

void ColumnBuilder::append(const Column& column) {
  column.for_each_part([this](const ExtentRef& extent, std::size_t first, std::size_t last) {
    if (last - first == extent->size() && extent->size() >= kSmallestSharedExtent) {
      append(extent);
      return true;
    }
    return ExtentReader(*extent).for_each_part(first, last, [this](const Block& block, auto begin, auto end) {
      for (; begin < end; ++begin) append(block.at(begin));
      return true;
    });
  });
}

void ColumnBuilder::append(ExtentRef extent) {
  seal_all();
  seal(std::move(extent));
}

Column ColumnBuilder::finish() && {
  const auto count = size();
  if (count == 0) return {};
  if (blocks_.size() != 0) seal(blocks_.finish());
  if (!open_.empty()) slots_.tail.extent = ExtentBuilder::extent_of(open_);
  blocks_ = {};
  open_.clear();
  if (open_.capacity() == Block::kCapacity && spare_buffers().size() < kMostSpareBuffers)
    spare_buffers().push_back(std::move(open_));
  open_ = std::vector<Entry>();
  return {std::make_shared<const Column::Slots>(std::move(slots_)), 0, count};
}

// Most tracks are either very short or fill a block, so the vector's own doubling would be wasted on both.
void ColumnBuilder::make_room(std::size_t block_size) {
  constexpr std::size_t kFewEntries = 8;
  auto& spares = spare_buffers();
  if (open_.empty() && block_size == Block::kCapacity && !spares.empty()) {
    open_ = std::move(spares.back());
    spares.pop_back();
    return;
  }
  open_.reserve(open_.empty() ? kFewEntries : std::max(block_size, open_.size() + 1));
}

void ColumnBuilder::encode_open() {
  if (!blocks_.has_room_for(open_.size())) seal(blocks_.finish());
  blocks_.add_block(open_);
  open_.clear();
}

void ColumnBuilder::seal_all() {
  if (!open_.empty()) encode_open();
  if (blocks_.size() != 0) seal(blocks_.finish());
}

void ColumnBuilder::seal(ExtentRef extent) {
  auto& shared = slots_.sealed;
  const auto count = slots_.sealed_count;
  auto unclaimed = count;
  const bool has_room = shared && count < shared->slots.size();
  const bool is_ours = has_room && shared->claimed.compare_exchange_strong(unclaimed, count + 1);
  if (!is_ours) {
    auto own = std::make_shared<Column::SharedSlots>((count * 3 / 2) + 1);
    if (shared) std::copy_n(shared->slots.begin(), count, own->slots.begin());
    own->claimed = count + 1;
    shared = std::move(own);
  }
  const auto first = slots_.tail.first;
  slots_.tail.first += extent->size();
  shared->slots[slots_.sealed_count++] = {.extent = std::move(extent), .first = first};
}

}  // namespace runboard::host
