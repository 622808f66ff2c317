// Serves jobs whose points stay in a database. A plugin derives from OnDemandSource, and offers its table:
//
//   plugin.provides(RUNBOARD_ON_DEMAND_SOURCE_ID, [](const Mine& self) { return &self.table(); });
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "runboard/data.h"

namespace runboard {

// See runboard_job_sink. It throws if the host refuses a job, or wants no more.
class JobSink {
 public:
  explicit JobSink(const runboard_job_sink& sink) : sink_(&sink) {}

  void put(const runboard_on_demand_job& job) const { check(sink_->put(sink_->self, &job), view(job.name)); }
  void remove(std::string_view name) const { check(sink_->remove(sink_->self, str(name)), name); }

 private:
  static void check(runboard_status status, std::string_view job) {
    if (status == RUNBOARD_INVALID)
      throw std::runtime_error("the description of the job \"" + std::string(job) + "\" contradicts itself");
    if (status != RUNBOARD_OK) throw std::runtime_error("the host ended the update");
  }

  const runboard_job_sink* sink_;
};

// See runboard_on_demand_source. What a method throws is shown in the page.
class OnDemandSource {
 public:
  // Takes the place of a read among all, some of its points, and their role. It may throw.
  using Deliver = std::function<void(std::size_t, std::span<const Point>, Points)>;

  explicit OnDemandSource(std::string location) : location_(std::move(location)) {}
  OnDemandSource(const OnDemandSource&) = delete;
  OnDemandSource& operator=(const OnDemandSource&) = delete;
  virtual ~OnDemandSource() = default;

  virtual void update(const JobSink& sink) = 0;
  virtual std::uint64_t seek(std::uint64_t series_id, std::int64_t step) = 0;
  virtual void read(std::span<const runboard_on_demand_read> reads, const Deliver& deliver) = 0;
  // Nothing if the point is not one of this series. Throws OutOfReach if another try may succeed.
  virtual std::optional<Tensor> load(std::uint64_t series_id, const Point& point) = 0;

  [[nodiscard]] const runboard_on_demand_source& table() const { return table_; }

 private:
  static OnDemandSource& of(void* self) { return *static_cast<OnDemandSource*>(self); }

  static runboard_status update_for_host(void* self, const runboard_job_sink* sink, runboard_error* error) {
    return status_of(error, [&] {
      of(self).update(JobSink(*sink));
      return RUNBOARD_OK;
    });
  }

  static runboard_status seek_for_host(void* self, std::uint64_t series_id, std::int64_t step, std::uint64_t* count,
                                       runboard_error* error) {
    return status_of(error, [&] {
      *count = of(self).seek(series_id, step);
      return RUNBOARD_OK;
    });
  }

  static runboard_status read_for_host(void* self, const runboard_on_demand_read* reads, std::size_t count,
                                       runboard_status (*visit)(void*, std::size_t, const Point*, std::size_t,
                                                                std::int32_t),
                                       void* context, runboard_error* error) {
    runboard_status of_visitor = RUNBOARD_OK;
    const auto status = status_of(error, [&] {
      of(self).read({reads, count}, [&](std::size_t read, std::span<const Point> points, Points role) {
        of_visitor = visit(context, read, points.data(), points.size(), static_cast<std::int32_t>(role));
        if (of_visitor != RUNBOARD_OK) throw std::runtime_error("no more points are wanted");
      });
      return RUNBOARD_OK;
    });
    return of_visitor != RUNBOARD_OK ? of_visitor : status;
  }

  static runboard_status load_for_host(void* self, std::uint64_t series_id, const Point* point,
                                       runboard_status (*visit)(void*, const runboard_tensor*), void* context,
                                       runboard_error* error) {
    bool is_absent = false;
    const auto load = [&] {
      auto tensor = of(self).load(series_id, *point);
      is_absent = !tensor;
      if (!tensor) throw std::runtime_error("the source has no such tensor");
      return std::move(*tensor);
    };
    const auto status = lend_loaded(load, visit, context, error);
    return is_absent ? RUNBOARD_NOT_FOUND : status;
  }

  std::string location_;
  runboard_on_demand_source table_{.self = this,
                                   .location = str(location_),
                                   .update = update_for_host,
                                   .seek = seek_for_host,
                                   .read = read_for_host,
                                   .load = load_for_host};
};

}  // namespace runboard
