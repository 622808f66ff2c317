// The jobs of a database, for the host.
#pragma once

#include "serve/point_reader.h"
#include "serve/tensor_reader.h"

namespace runboard::clickhouse {

class DatabaseSource : public OnDemandSource {
 public:
  DatabaseSource(const Address& address, std::function<bool()> is_stopping)
      : OnDemandSource(address.location()),
        database_(address, {.access = Database::Access::kRead, .should_abort = std::move(is_stopping)}) {}

  void update(const JobSink& sink) override { catalog_.update(sink); }

  std::uint64_t seek(std::uint64_t series_id, std::int64_t step) override { return points_.seek(series_id, step); }

  void read(std::span<const runboard_on_demand_read> reads, const Deliver& deliver) override {
    points_.read(reads, deliver);
  }

  std::optional<Tensor> load(std::uint64_t series_id, const Point& point) override {
    return tensors_.load(*catalog_.series(series_id), point);
  }

 private:
  Database database_;
  Catalog catalog_{database_};
  PointReader points_{database_, catalog_};
  TensorReader tensors_{database_};
};

}  // namespace runboard::clickhouse
