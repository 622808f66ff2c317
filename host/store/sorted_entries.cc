#include "host/store/sorted_entries.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace runboard::host {
namespace {

// A block's fixed cost outweighs that of copying this many entries.
constexpr std::size_t kSmallestSharedBlock = 32;

std::int64_t last_step_of(const BlockRef& block) { return block->last_step(); }

}  // namespace

class SortedEntries::Cursor {
 public:
  explicit Cursor(const SortedEntries& entries) : entries_(&entries) {}

  [[nodiscard]] bool is_done() const { return !is_in_blocks() && index_ == entries_->open_.size(); }
  [[nodiscard]] std::int64_t step() const {
    return is_in_blocks() ? entries_->blocks_[block_]->step(index_) : entries_->open_[index_].step;
  }

  Entry take() {
    if (!is_in_blocks()) return entries_->open_[index_++];
    const Block& block = *entries_->blocks_[block_];
    const Entry entry = block.at(index_++);
    if (index_ == block.size()) {
      ++block_;
      index_ = 0;
    }
    return entry;
  }

  void move_rest_to(SortedEntries& target) {
    while (is_in_blocks() && index_ != 0) target.append(take());
    for (; is_in_blocks(); ++block_) target.append(entries_->blocks_[block_]);
    while (!is_done()) target.append(take());
  }

 private:
  [[nodiscard]] bool is_in_blocks() const { return block_ < entries_->blocks_.size(); }

  const SortedEntries* entries_;
  std::size_t block_ = 0;
  std::size_t index_ = 0;
};

bool SortedEntries::ends_before(std::int64_t step) const {
  if (!open_.empty()) return open_.back().step < step;
  return blocks_.empty() || blocks_.back()->last_step() < step;
}

bool SortedEntries::contains(std::int64_t step) const {
  const auto block = std::ranges::lower_bound(blocks_, step, {}, last_step_of);
  if (block == blocks_.end()) return std::ranges::binary_search(open_, step, {}, &Entry::step);
  return (*block)->step((*block)->seek(step)) == step;
}

void SortedEntries::append(const Entry& entry) {
  if (open_.size() == Block::kCapacity) seal_open();
  open_.push_back(entry);
}

void SortedEntries::append(const BlockRef& block) {
  if (block->size() < kSmallestSharedBlock) {
    for (std::size_t index = 0; index < block->size(); ++index) append(block->at(index));
    return;
  }
  seal_open();
  blocks_.push_back(block);
}

SortedEntries SortedEntries::split_off(std::int64_t step) {
  SortedEntries rest;
  const auto cut = std::ranges::lower_bound(blocks_, step, {}, last_step_of);
  if (cut == blocks_.end()) {
    const auto first = std::ranges::lower_bound(open_, step, {}, &Entry::step);
    rest.open_.assign(first, open_.end());
    open_.erase(first, open_.end());
    return rest;
  }
  const auto former_open = std::exchange(open_, {});
  for (std::size_t index = 0; index < (*cut)->size(); ++index) {
    const Entry entry = (*cut)->at(index);
    (entry.step < step ? open_ : rest.open_).push_back(entry);
  }
  std::for_each(cut + 1, blocks_.end(), [&](const BlockRef& block) { rest.append(block); });
  for (const Entry& entry : former_open) rest.append(entry);
  blocks_.erase(cut, blocks_.end());
  return rest;
}

void SortedEntries::merge(const SortedEntries& later) {
  if (later.empty()) return;
  Cursor winner(later);
  const SortedEntries overlap = split_off(winner.step());
  Cursor loser(overlap);
  while (!winner.is_done() && !loser.is_done()) {
    if (loser.step() == winner.step()) {
      loser.take();
    } else {
      append((loser.step() < winner.step() ? loser : winner).take());
    }
  }
  winner.move_rest_to(*this);
  loser.move_rest_to(*this);
}

void SortedEntries::append_to(ColumnBuilder& column) const {
  for (const BlockRef& block : blocks_) column.append(block);
  for (const Entry& entry : open_) column.append(entry);
}

void SortedEntries::seal_open() {
  if (open_.empty()) return;
  blocks_.push_back(std::make_shared<const Block>(open_));
  open_.clear();
}

}  // namespace runboard::host
