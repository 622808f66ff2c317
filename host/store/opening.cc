#include "host/store/opening.h"

#include <algorithm>
#include <span>

namespace runboard::host {
namespace {

// A gap of this many usual ones is no pause in logging.
constexpr double kPacesInLeap = 4;

}  // namespace

Opening::Opening(const Column& stretch) {
  for (Column rest = stretch; !rest.empty() && size_ < kMostSteps;) {
    rest.for_each([&](const Entry& entry) {
      if (size_ > 0 && entry.step == steps_[size_ - 1]) return false;
      steps_[size_++] = entry.step;
      return size_ < kMostSteps;
    });
    // One step may be written a million times.
    rest = rest.slice(rest.count_up_to(steps_[size_ - 1]));
  }
}

double Opening::pace() const {
  if (size_ < 2) return 0;
  std::array<double, kMostSteps> gaps{};
  for (std::size_t index = 1; index < size_; ++index) gaps[index - 1] = steps_between(steps_[index - 1], steps_[index]);
  const auto filled = std::span(gaps).first(size_ - 1);
  const auto middle = filled.begin() + static_cast<std::ptrdiff_t>((filled.size() - 1) / 2);
  std::ranges::nth_element(filled, middle);
  return *middle;
}

bool Opening::is_evenly_spaced() const {
  for (std::size_t index = 2; index < size_; ++index) {
    if (steps_between(steps_[index - 1], steps_[index]) != steps_between(steps_[0], steps_[1])) return false;
  }
  return true;
}

bool Opening::begins_with_stray() const {
  return size_ > 2 && steps_between(steps_[0], steps_[1]) > kPacesInLeap * steps_between(steps_[1], steps_[2]);
}

Opening Opening::without_first() const {
  Opening rest = *this;
  std::shift_left(rest.steps_.begin(), rest.steps_.end(), 1);
  --rest.size_;
  return rest;
}

bool leaps_past(const Column& stretch, std::int64_t top, double pace) {
  const auto below = stretch.count_up_to(top);
  if (below == 0 || below == stretch.size()) return false;
  const auto last_below = stretch.at(below - 1).step;
  const double skipped = steps_between(last_below, top);
  return steps_between(last_below, stretch.at(below).step) > kPacesInLeap * pace &&
         2 * skipped > steps_between(stretch.front().step, top);
}

std::optional<std::int64_t> redone_from(const Column& stretch, std::int64_t top) {
  if (stretch.size() < 2 || stretch.front().step >= top) return std::nullopt;
  Opening opening(stretch);
  if (opening.begins_with_stray()) opening = opening.without_first();
  if (opening.size() < 2 || opening[1] > top) return std::nullopt;
  if (leaps_past(stretch.slice(stretch.count_before(opening[0])), top, opening.pace())) return std::nullopt;
  return opening[0];
}

}  // namespace runboard::host
