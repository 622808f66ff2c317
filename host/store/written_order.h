// The entries of a series in the order of writing, each with its role, from any place on.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "host/store/history.h"

namespace runboard::host {

class WrittenOrder {
 public:
  // Returns whether to go on. `role` is RUNBOARD_CURRENT, RUNBOARD_REPEATED or RUNBOARD_SUPERSEDED.
  using Visit = std::function<bool(const Entry&, std::int32_t role)>;

  // Both must outlive it.
  WrittenOrder(const SeriesInput& input, const History& history);

  void for_each(std::uint64_t first, std::uint64_t last, const Visit& visit) const;

 private:
  struct Part {
    Column entries;
    bool is_kept = false;
    std::uint64_t end = 0;  // Its entries and those of all parts before it.
  };

  using Parts = std::vector<Part>;

  [[nodiscard]] bool is_on_main_line(Parts::const_iterator part, std::uint64_t index, const Entry& entry) const;

  const History* history_;
  Parts parts_;
};

}  // namespace runboard::host
