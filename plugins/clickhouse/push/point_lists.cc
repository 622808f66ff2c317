#include "push/point_lists.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "push/ids.h"

namespace runboard::clickhouse {
namespace {

bool ascends_from(const Series& series, std::uint64_t index) {
  bool ascends = true;
  std::optional<std::int64_t> last;
  const auto take = [&](const Point& point) {
    ascends = ascends && last < point.step;
    last = point.step;
  };
  series.for_each({.points = Points::kWritten, .first = std::max<std::uint64_t>(index, 1) - 1}, take);
  return ascends;
}

}  // namespace

ListedPoint as_listed(const LoggedJob& job, const Series& series, std::uint64_t series_id, const Point& point,
                      Points role) {
  ListedPoint listed{.step = point.step, .wall_time = point.wall_time, .value = point.value, .role = list_of(role)};
  if (series.holds_scalars()) return listed;
  const bool is_stored = job.lost_tensors->contains(point.item);
  listed.item = is_stored ? point.item : Hash(series_id).add(point.step).add(point.wall_time).add(point.item).id();
  return listed;
}

PointLists::PointLists(const LoggedJob& job, const Series& series, std::uint64_t series_id, std::uint64_t in_order)
    : job_(&job),
      series_(&series),
      series_id_(series_id),
      counts_{series.size(), series.superseded_count(), series.repeated_count()} {
  if (series.total_count() == series.size() && ascends_from(series, in_order)) return;
  for (const SeriesFile& file : series.files()) counts_.push_back(file.count);
}

void PointLists::for_each(std::uint32_t list, std::uint64_t first, std::uint64_t end, const Visit& visit) const {
  auto position = first;
  const auto take = [&](const Point& point, Points role) {
    ListedPoint listed = as_listed(*job_, *series_, series_id_, point, role);
    listed.position = position++;
    visit(listed, point);
  };
  if (list < kFirstFileList) {
    series_->for_each({.points = role_of(list), .first = first, .count = end - first},
                      [&](const Point& point) { take(point, role_of(list)); });
    return;
  }
  const auto before = std::accumulate(counts_.begin() + kFirstFileList, counts_.begin() + list, std::uint64_t{0});
  series_->for_each_with_role(take, before + first, end - first);
}

}  // namespace runboard::clickhouse
