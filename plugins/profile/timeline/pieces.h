// A row as a screen can show it. The work follows the pixels, and only the logarithm of the events.
#pragma once

#include <algorithm>
#include <iterator>
#include <span>
#include <vector>

#include "timeline/rows.h"

namespace runboard::profile::timeline {

struct Window {
  // Pixels are counted from `origin` and not from the window's edge, so that a pan does not change what is merged.
  [[nodiscard]] Time end_of_pixel(Time time) const {
    return time + std::min(pixel - ((time - origin) % pixel), kMaxTime + 1 - time);
  }

  Time origin;  // No event or sample comes before it.
  Time from;
  Time to;
  Time pixel;
};

// One event, or a run of events that are each narrower than a pixel.
struct Piece {
  Time start;
  Time end;
  Index event;  // The one that stands for a run: its first match, or else its first.
  Index count;
  bool is_lit;
};

// `lit` has the matches, as places in rows.all().
[[nodiscard]] std::vector<Piece> pieces_of(const Events& events, const Rows& rows, Index row, const Window& window,
                                           std::span<const Index> lit);

// std::partition_point, in steps that follow the distance to the answer and not the length of the range.
template <std::random_access_iterator Iterator>
[[nodiscard]] Iterator gallop(Iterator first, Iterator last, const auto& is_before) {
  std::iter_difference_t<Iterator> stride = 1;
  for (; stride < last - first && is_before(first[stride]); stride *= 2) first += stride;
  return std::partition_point(first, first + std::min(stride, last - first), is_before);
}

}  // namespace runboard::profile::timeline
