#include "serve/point_cache.h"

namespace runboard::clickhouse {
namespace {

constexpr std::size_t kMostCachedPoints = 256 * 1024UL;  // 12 MiB.
constexpr std::size_t kWeightOfEntry = 4;                // In points.

}  // namespace

PointCache::Stretch PointCache::find(const Range& range) const {
  const std::scoped_lock lock(mutex_);
  for (auto [each, end] = stretches_.equal_range(key_of(range)); each != end; ++each) {
    const Stretch& points = each->second;
    if (points->front().position <= range.first && points->back().position + 1 >= range.end()) return points;
  }
  return nullptr;
}

PointCache::Stretch PointCache::keep(const Range& range, std::vector<ListedPoint> points) {
  auto stretch = std::make_shared<const std::vector<ListedPoint>>(std::move(points));
  const std::scoped_lock lock(mutex_);
  oldest_first_.push_back(stretches_.emplace(key_of(range), stretch));
  weight_ += stretch->size() + kWeightOfEntry;
  for (; weight_ > kMostCachedPoints; oldest_first_.pop_front()) {
    weight_ -= oldest_first_.front()->second->size() + kWeightOfEntry;
    stretches_.erase(oldest_first_.front());
  }
  return stretch;
}

}  // namespace runboard::clickhouse
