#include "host/store/written_order.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace runboard::host {
namespace {

bool has_same_bits(const Entry& left, const Entry& right) {
  return left.step == right.step && left.payload == right.payload &&
         std::bit_cast<std::uint64_t>(left.wall_time) == std::bit_cast<std::uint64_t>(right.wall_time);
}

bool has_step(const Column& sorted, std::int64_t step) { return sorted.count_before(step) != sorted.count_up_to(step); }

}  // namespace

WrittenOrder::WrittenOrder(const SeriesInput& input, const History& history) : history_(&history) {
  const Stretches sorted = sort_into_stretches(input);
  std::vector<std::pair<Stretch, bool>> all;  // Each with whether it is kept.
  for (const Stretch& stretch : sorted.kept) all.emplace_back(stretch, true);
  for (const Abandoned& restart : sorted.abandoned) {
    for (const Stretch& stretch : restart.stretches) all.emplace_back(stretch, false);
  }
  std::ranges::sort(all, was_written_before, &std::pair<Stretch, bool>::first);
  for (std::uint64_t end = 0; const auto& [stretch, is_kept] : all) {
    end += stretch.last - stretch.first;
    parts_.push_back({.entries = stretch.entries(), .is_kept = is_kept, .end = end});
  }
}

// The main line has the last kept entry of each step. Most others differ from it, and need no search for a later one.
bool WrittenOrder::is_on_main_line(Parts::const_iterator part, std::uint64_t index, const Entry& entry) const {
  if (history_->repeats.empty()) return true;
  if (!has_same_bits(entry, history_->main_line.at(history_->main_line.count_before(entry.step)))) return false;
  if (!has_step(history_->repeats, entry.step)) return true;
  return index + 1 == part->entries.count_up_to(entry.step) &&
         std::none_of(part + 1, parts_.end(),
                      [&](const Part& later) { return later.is_kept && has_step(later.entries, entry.step); });
}

void WrittenOrder::for_each(std::uint64_t first, std::uint64_t last, const Visit& visit) const {
  bool is_wanted = true;
  for (auto part = std::ranges::upper_bound(parts_, first, {}, &Part::end); part != parts_.end() && is_wanted; ++part) {
    const auto begin = part->end - part->entries.size();
    if (begin >= last) return;
    auto index = std::max(first, begin) - begin;
    part->entries.slice(index, last - begin).for_each([&](const Entry& entry) {
      std::int32_t role = RUNBOARD_SUPERSEDED;
      if (part->is_kept) role = RUNBOARD_REPEATED;
      if (part->is_kept && is_on_main_line(part, index, entry)) role = RUNBOARD_CURRENT;
      ++index;
      is_wanted = visit(entry, role);
      return is_wanted;
    });
  }
}

}  // namespace runboard::host
