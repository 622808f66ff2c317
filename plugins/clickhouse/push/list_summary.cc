#include "push/list_summary.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "runboard/detail/landmarks.h"

namespace runboard::clickhouse {
namespace {

constexpr std::uint64_t kChecksumInterval = 16;
constexpr std::size_t kLastPointsKept = 3;
constexpr std::size_t kCandidatesBeforeReducing = 1024;

// Checksums thin out with their distance from the end: one stays until the list has grown by twice the largest power of
// two that divides its count. So there is about one for each power of two, and a change some way back is found with at
// most a few times as many points to send again. One that has been dropped is never needed later.
void thin_out(std::vector<Checksum>& checksums, std::uint64_t count) {
  std::erase_if(checksums, [count](const Checksum& each) {
    const auto reach = std::uint64_t{2} << static_cast<unsigned>(std::countr_zero(each.count));
    return each.count % kChecksumInterval != 0 || count - each.count >= reach;
  });
}

}  // namespace

ListSummary::ListSummary(List start)
    : list_(std::move(start)), hash_(list_.checksums.empty() ? 0 : list_.checksums.back().hash) {}

void ListSummary::add(const ListedPoint& point) {
  if (list_.count > 0) {
    const auto last = list_.landmarks.back().step;
    const auto stride =
        point.step > last ? static_cast<std::uint64_t>(point.step) - static_cast<std::uint64_t>(last) : 0;
    list_.stride = list_.count == 1 || stride == list_.stride ? stride : 0;
  }
  list_.landmarks.push_back(point);
  add_to_checksum(hash_, point);
  ++list_.count;
  if (list_.count % kChecksumInterval == 0) list_.checksums.push_back({.count = list_.count, .hash = hash_.state()});
  if (list_.landmarks.size() == kCandidatesBeforeReducing) {
    reduce_landmarks();
    thin_out(list_.checksums, list_.count);
  }
}

List ListSummary::finish() && {
  reduce_landmarks();
  list_.landmarks.shrink_to_fit();
  thin_out(list_.checksums, list_.count);
  if (list_.count % kChecksumInterval != 0) list_.checksums.push_back({.count = list_.count, .hash = hash_.state()});
  return std::move(list_);
}

void ListSummary::reduce_landmarks() {
  std::vector<ListedPoint>& points = list_.landmarks;
  Landmarks landmarks;
  for (std::size_t index = 0; index < points.size(); ++index) landmarks.add(index, points[index].value);
  const auto first_of_last = points.size() - std::min(points.size(), kLastPointsKept);
  std::size_t kept = 0;
  landmarks.drain([&](std::uint64_t index) {
    if (index < first_of_last) points[kept++] = points[index];
  });
  points.erase(points.begin() + static_cast<std::ptrdiff_t>(kept),
               points.begin() + static_cast<std::ptrdiff_t>(first_of_last));
}

}  // namespace runboard::clickhouse
