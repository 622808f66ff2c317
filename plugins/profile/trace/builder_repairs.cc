// The part of TraceBuilder that mends the times which a GPU's tracer failed to take.
#include <algorithm>
#include <ranges>

#include "trace/builder.h"

namespace runboard::profile {

// A start that was not taken is written as 0. A trace may also really start there, but then the rest is not far off.
void TraceBuilder::drop_untimed_work() {
  constexpr Time kSecond = 1'000'000'000;
  const auto is_suspect = [this](const Event& event) {
    return event.start <= 0 && trace_.kinds[event.kind].is_device_work();
  };
  Time begin = kMaxTime;
  Time end = 0;
  for (const Event& event : events_ | std::views::join) {
    if (is_suspect(event)) continue;
    begin = std::min(begin, event.start);
    end = std::max(end, event.start);
  }
  if (begin > end || begin < kSecond || begin / 10 < end - begin) return;
  for (auto& track : events_) {
    for (auto count = std::erase_if(track, is_suspect); count > 0; --count) {
      note("Kernels and copies that were not timed, which are left out");
    }
  }
}

// A stream does one thing after another, though the kernels of a graph may overlap. So only work that outlasts all
// that follows it is sure to have a wrong end.
void TraceBuilder::trim_overruns(std::vector<Event>& stream) {
  constexpr std::size_t kFollowersForProof = 3;
  const Event* next = nullptr;
  Time latest_end = kMinTime;
  std::size_t followers = 0;
  for (Event& event : stream | std::views::reverse) {
    if (!trace_.kinds[event.kind].is_device_work()) continue;
    const Time end = event.start + event.duration;
    if (followers >= kFollowersForProof && end > latest_end && next->start > event.start) {
      event.duration = next->start - event.start;
      note("Kernels and copies that outlast all later work of their stream, which are ended where the next begins");
    } else if (next != nullptr && next->duration > 0 && end > next->start + next->duration) {
      note("Kernels and copies that outlast the next of their stream, so their times may be wrong");
    }
    latest_end = std::max(latest_end, event.start + event.duration);
    next = &event;
    ++followers;
  }
}

}  // namespace runboard::profile
