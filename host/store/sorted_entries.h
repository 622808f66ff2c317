// Entries by ascending step that can be cut and merged. Whole blocks are shared, not copied.
#pragma once

#include <cstdint>
#include <vector>

#include "host/store/block.h"
#include "host/store/column.h"

namespace runboard::host {

class SortedEntries {
 public:
  [[nodiscard]] bool empty() const { return blocks_.empty() && open_.empty(); }
  [[nodiscard]] bool ends_before(std::int64_t step) const;
  [[nodiscard]] bool contains(std::int64_t step) const;

  // What is appended must come after all that is here.
  void append(const Entry& entry);
  void append(const BlockRef& block);

  // Removes the entries from `step` on, and returns them.
  SortedEntries split_off(std::int64_t step);

  // Where both have a step, `later` wins.
  void merge(const SortedEntries& later);

  void append_to(ColumnBuilder& column) const;

 private:
  class Cursor;

  void seal_open();

  std::vector<BlockRef> blocks_;
  std::vector<Entry> open_;  // These follow the blocks.
};

}  // namespace runboard::host
