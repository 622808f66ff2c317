#include "host/store/file_order.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

#include "host/store/opening.h"

namespace runboard::host {
namespace {

// A clock that was set to local time is off by less. One that was never set is off by decades.
constexpr double kMostClockLag = 26 * 3600;
constexpr double kYear2000 = 946'684'800;
constexpr std::size_t kFilesSearched = 64;
// How far after another's last step a file may begin, in its own paces, and still go on from it.
constexpr double kPacesOfGap = 2;

using Reached = std::map<Metadata::Key, std::int64_t>;

// A file that begins at a step which no earlier file has reached was resumed from somewhere. If another file
// has passed that step, but claims to be later, then one of the two clocks is wrong.
std::optional<std::size_t> later_predecessor(std::span<const FileRef> files, std::size_t index,
                                             const Reached& reached) {
  const FileContents& file = *files[index];
  if (file.samples.empty()) return std::nullopt;
  const Track& lead = *file.samples.front();
  const Opening opening(lead.first_stretch());
  const double gap = kPacesOfGap * opening.pace();
  const auto known = reached.find(lead.metadata->key());
  if (opening.size() < 2 || steps_between(known == reached.end() ? 0 : known->second, opening[0]) <= gap) {
    return std::nullopt;
  }
  std::optional<std::size_t> found;
  for (auto later = index + 1; later < std::min(files.size(), index + kFilesSearched); ++later) {
    const FileContents& other = *files[later];
    const bool may_lag = other.closed() - file.opened() <= kMostClockLag || file.opened() < kYear2000;
    const Track* track = may_lag ? other.find(*lead.metadata) : nullptr;
    if (track == nullptr) continue;
    const double done = steps_between(track->entries.front().step, opening[0]);
    const double lost = steps_between(opening[0], track->top());
    // On one machine the clock is more likely right, so there the checkpoint must be a recent one.
    const bool fits = done > gap && lost >= -gap && (lost <= done || other.node != file.node);
    // Those that are found are the ranks of one launch.
    if (found && (!fits || other.opened() > files[*found]->closed())) break;
    if (fits) found = later;
  }
  return found;
}

}  // namespace

std::vector<FileRef> in_order_of_writing(std::span<const FileRef> files) {
  std::vector<FileRef> by_clock(files.begin(), files.end());
  if (files.size() < 2) return by_clock;
  if (std::ranges::all_of(files, [](const FileRef& file) { return file->samples.empty() || file->opened() > 0; })) {
    std::ranges::stable_sort(by_clock, {}, &FileContents::opened);
  }

  // Each file's place is twice its index, or one more than that of the file that it follows.
  std::vector<std::pair<std::size_t, FileRef>> placed;
  std::map<std::string_view, std::size_t> first_place_of_node;
  Reached reached;
  for (std::size_t index = 0; index < by_clock.size(); ++index) {
    const FileContents& file = *by_clock[index];
    auto first_place = first_place_of_node[file.node];
    if (const auto predecessor = later_predecessor(by_clock, index, reached)) {
      first_place = std::max(first_place, (2 * *predecessor) + 1);
      // A container keeps its name on another machine, and then the name says nothing about its other files.
      if (by_clock[*predecessor]->node != file.node) first_place_of_node[file.node] = first_place;
    }
    placed.emplace_back(std::max(2 * index, first_place), by_clock[index]);
    if (first_place > 2 * index) continue;
    for (const Track* sample : file.samples) {
      auto& step = reached.try_emplace(sample->metadata->key(), INT64_MIN).first->second;
      step = std::max(step, sample->highest_step);
    }
  }
  std::ranges::stable_sort(placed, {}, [](const auto& each) { return each.first; });
  std::ranges::transform(placed, by_clock.begin(), [](auto& each) { return std::move(each.second); });
  return by_clock;
}

}  // namespace runboard::host
