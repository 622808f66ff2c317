// Fetches tensors, and small ones together with those of the steps around them. Any thread may call it.
#pragma once

#include <optional>
#include <vector>

#include "runboard/recent.h"
#include "serve/catalog.h"

namespace runboard::clickhouse {

class TensorReader {
 public:
  explicit TensorReader(Database& database) : database_(&database) {}

  // Nothing if the point is not one of this series. Throws OutOfReach, or std::runtime_error if it is malformed.
  [[nodiscard]] std::optional<Tensor> load(const ListedSeries& series, const Point& point);

 private:
  static constexpr std::size_t kKeptWindows = 8;

  Database* database_;
  Recent<const std::vector<TensorRow>> windows_{kKeptWindows};
};

}  // namespace runboard::clickhouse
