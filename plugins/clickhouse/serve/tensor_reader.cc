#include "serve/tensor_reader.h"

#include <algorithm>
#include <cmath>

namespace runboard::clickhouse {
namespace {

constexpr std::uint64_t kBytesPerWindow = 1U << 20U;
constexpr std::uint64_t kMostTensorsPerWindow = 512;

std::optional<Tensor> tensor_among(const std::vector<TensorRow>& rows, std::uint64_t item) {
  const auto row = std::ranges::find(rows, item, &TensorRow::item);
  if (row == rows.end()) return std::nullopt;
  if (!row->fault.empty()) throw std::runtime_error(row->fault);
  return Tensor{.dtype = row->dtype, .shape = row->shape, .bytes = row->bytes, .strings = row->strings};
}

// So many bits of a step are ignored by a window that holds at most about `count` points.
int window_bits(const List& line, std::uint64_t count) {
  if (line.count < 2) return 0;
  const auto span = static_cast<double>(line.landmarks.back().step) - static_cast<double>(line.landmarks.front().step);
  const double steps = span / static_cast<double>(line.count - 1) * static_cast<double>(count);
  return std::clamp(std::ilogb(std::max(steps, 1.0)), 0, 62);
}

}  // namespace

std::optional<Tensor> TensorReader::load(const ListedSeries& series, const Point& point) {
  const auto of_series =
      "job_id IN (" + std::to_string(series.job_id) + ") AND series_id IN (" + std::to_string(series.id) + ')';
  const auto count =
      std::min(kBytesPerWindow / std::max<std::uint64_t>(series.largest_tensor, 1), kMostTensorsPerWindow);
  if (const int bits = window_bits(series.lists[kMainList], count); count > 1 && bits > 0) {
    const std::int64_t first = (point.step >> bits) << bits;
    const auto condition = of_series + " AND step >= " + std::to_string(first) +
                           " AND step <= " + std::to_string(first + ((std::int64_t{1} << bits) - 1)) + " LIMIT " +
                           std::to_string(2 * count);
    const auto window = windows_.get(std::to_string(series.revision) + condition, [&] {
      return std::make_shared<const std::vector<TensorRow>>(database_->select_where<TensorRow>(condition));
    });
    if (auto tensor = tensor_among(*window, point.item)) return tensor;
  }
  const auto condition =
      of_series + " AND step = " + std::to_string(point.step) + " AND item = " + std::to_string(point.item);
  return tensor_among(database_->select_where<TensorRow>(condition), point.item);
}

}  // namespace runboard::clickhouse
