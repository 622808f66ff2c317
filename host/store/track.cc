#include "host/store/track.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "host/store/opening.h"

namespace runboard::host {
namespace {

constexpr std::size_t kStretchesSearched = 8;

// Stretch 0 ends at the first descent, and stretch N begins at the Nth.
Column stretch_of(const Column& entries, const TrackDetails& details, std::size_t number) {
  const auto& descents = details.descents;
  return entries.slice(number == 0 ? 0 : descents[number - 1],
                       number < descents.size() ? descents[number] : UINT64_MAX);
}

// Results that arrive out of order also go down and then rise. A job that rolls back writes a step that it wrote
// before, or, if it logs at uneven steps, goes on for long among many that it wrote.
bool covers_old_ground(const Column& entries, const TrackDetails& details, std::size_t number, std::int64_t step) {
  for (auto earlier = number - std::min(number, kStretchesSearched); earlier < number; ++earlier) {
    const Column stretch = stretch_of(entries, details, earlier);
    if (stretch.count_before(step) != stretch.count_up_to(step)) return true;
  }
  const Column before = stretch_of(entries, details, number - 1);
  if (before.size() - before.count_before(step) < Opening::kMostSteps) return false;
  const Opening opening(stretch_of(entries, details, number));
  return opening.size() == Opening::kMostSteps && !opening.is_evenly_spaced() &&
         opening[opening.size() - 1] <= before.back().step;
}

bool ends_in_rollback(const TrackDetails& details, std::size_t descents) {
  return !details.rollbacks.empty() && details.rollbacks.back().position == details.descents[descents - 1];
}

// The first `known` descents have been judged, but the last of them on fewer entries than there are now.
void judge_descents(const Column& entries, TrackDetails& details, std::size_t known) {
  if (known > 0 && ends_in_rollback(details, known)) details.rollbacks.pop_back();
  for (auto number = std::max<std::size_t>(known, 1); number <= details.descents.size(); ++number) {
    const auto position = details.descents[number - 1];
    auto& top = details.top_before_descent;
    if (number > known) {
      const auto reached = entries.at(position - 1).step;
      top = number == 1 || ends_in_rollback(details, number - 1) ? reached : std::max(top, reached);
    }
    const auto step = redone_from(stretch_of(entries, details, number), top);
    if (step && covers_old_ground(entries, details, number, *step)) {
      details.rollbacks.push_back({.position = position, .step = *step, .top = top});
    }
  }
}

}  // namespace

void Track::grow(Column all) {
  std::optional<TrackDetails> changed;
  if (!details().descents.empty()) changed = details();
  const auto known_descents = details().descents.size();
  auto position = entries.size();
  auto last_step = entries.empty() ? 0 : entries.back().step;
  const auto note = [&](std::int64_t step) {
    if (position > 0 && step <= last_step) {
      if (!changed) changed = details();
      if (step < last_step) changed->descents.push_back(position);
      if (step == last_step) ++changed->repeats;
      changed->ascends_from = position;
    }
    last_step = step;
    highest_step = std::max(highest_step, step);
    ++position;
  };
  all.slice(position).for_each_part([&](const ExtentRef& extent, std::size_t begin, std::size_t end) {
    const auto last = position + (end - begin);
    if (extent->summary().is_ascending != 0 && end - begin > 2) {
      note(all.at(position).step);
      position = last - 1;
    }
    all.slice(position, last).for_each([&](const Entry& entry) {
      note(entry.step);
      return true;
    });
    return true;
  });
  entries = std::move(all);
  if (!changed) return;
  judge_descents(entries, *changed, known_descents);
  rare = std::make_shared<const TrackDetails>(*std::move(changed));
}

const TrackDetails& Track::details() const {
  static const TrackDetails kNone;
  return rare ? *rare : kNone;
}

Column Track::first_stretch() const { return stretch_of(entries, details(), 0); }

std::int64_t Track::top() const {
  const TrackDetails& known = details();
  const auto last_step = entries.back().step;
  if (known.descents.empty() || ends_in_rollback(known, known.descents.size())) return last_step;
  return std::max(known.top_before_descent, last_step);
}

std::uint64_t Track::position_at_start(std::size_t index) const {
  if (index < starts_before) return 0;
  const auto& marks = details().start_marks;
  const auto after = std::ranges::upper_bound(marks, index, {}, &StartMark::starts);
  return after == marks.end() ? entries.size() : after->position;
}

}  // namespace runboard::host
