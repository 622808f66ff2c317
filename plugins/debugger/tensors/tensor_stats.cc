#include "tensors/tensor_stats.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runboard/abi.h"

namespace runboard::debugger {
namespace {

TensorStats::Item class_of(double number) {
  if (std::isnan(number)) return TensorStats::kNan;
  if (std::isinf(number)) return number < 0 ? TensorStats::kNegativeInfinity : TensorStats::kPositiveInfinity;
  if (number == 0) return TensorStats::kZero;
  return number < 0 ? TensorStats::kNegative : TensorStats::kPositive;
}

}  // namespace

std::optional<TensorStats> TensorStats::of(const Value& value) {
  if (!value.is_real()) return std::nullopt;
  std::vector<double> items(kFirstSize);
  items[kIsInitialized] = 1;
  items[kCount] = static_cast<double>(value.count);
  items[kMin] = std::numeric_limits<double>::infinity();
  items[kMax] = -items[kMin];
  double sum = 0;
  for (std::size_t index = 0; index < value.count; ++index) {
    const double number = value.real_at(index);
    ++items[class_of(number)];
    if (!std::isfinite(number)) continue;
    items[kMin] = std::min(items[kMin], number);
    items[kMax] = std::max(items[kMax], number);
    sum += number;
  }
  // Without a finite value, both divisions give NaN.
  const double finite = items[kNegative] + items[kZero] + items[kPositive];
  items[kMean] = sum / finite;
  double squares = 0;
  for (std::size_t index = 0; index < value.count; ++index) {
    const double number = value.real_at(index);
    if (std::isfinite(number)) squares += (number - items[kMean]) * (number - items[kMean]);
  }
  items[kVariance] = squares / finite;
  items[kDtype] = -1;
  items[kRank] = static_cast<double>(value.shape.size());
  for (const auto size : value.shape) items.push_back(static_cast<double>(size));
  return TensorStats(std::move(items));
}

std::optional<TensorStats> TensorStats::sent_as(const Value& value) {
  if (value.dtype != RUNBOARD_FLOAT64 || value.shape.size() != 1 || value.count < kFirstSize) return std::nullopt;
  std::vector<double> items(value.count);
  for (std::size_t index = 0; index < items.size(); ++index) items[index] = value.real_at(index);
  return TensorStats(std::move(items));
}

}  // namespace runboard::debugger
