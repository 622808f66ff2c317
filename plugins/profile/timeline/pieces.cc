#include "timeline/pieces.h"

namespace runboard::profile::timeline {
namespace {

// Runs are joined across pixels up to this width, since thinner stripes of colour tell nothing and cost bytes.
constexpr Time kRunPixels = 3;

bool joins(const Events& events, const Piece& run, const Piece& next, Time pixel) {
  if (run.is_lit != next.is_lit || next.start - run.end >= pixel) return false;
  return (run.end - run.start) / kRunPixels < pixel || events.kind[run.event] == events.kind[next.event];
}

}  // namespace

std::vector<Piece> pieces_of(const Events& events, const Rows& rows, Index row, const Window& window,
                             std::span<const Index> lit) {
  const Row visible = touching(events, rows[row], window.from, window.to);
  const auto is_narrow = [&](Index event) { return events.duration[event] < window.pixel; };
  const auto place_of = [&](Row::iterator event) { return std::to_address(event) - rows.all().data(); };

  std::vector<Piece> pieces;
  auto match = lit.begin();
  bool follows_run = false;
  for (auto first = visible.begin(); first != visible.end();) {
    auto last = first + 1;
    if (is_narrow(*first)) {
      // Of the events that start in one pixel, only the last can be wide.
      const Time edge = window.end_of_pixel(events.start[*first]);
      last = gallop(first, visible.end(), [&](Index event) { return events.start[event] < edge; });
      if (!is_narrow(last[-1])) --last;
    }
    match = gallop(match, lit.end(), [&](Index place) { return place < place_of(first); });
    const bool is_lit = match != lit.end() && *match < place_of(last);
    const Piece piece{.start = events.start[*first],
                      .end = events.end(last[-1]),
                      .event = is_lit ? rows.all()[*match] : *first,
                      .count = static_cast<Index>(last - first),
                      .is_lit = is_lit};
    if (follows_run && is_narrow(*first) && joins(events, pieces.back(), piece, window.pixel)) {
      pieces.back().end = piece.end;
      pieces.back().count += piece.count;
    } else {
      pieces.push_back(piece);
    }
    follows_run = is_narrow(*first);
    first = last;
  }
  return pieces;
}

}  // namespace runboard::profile::timeline
