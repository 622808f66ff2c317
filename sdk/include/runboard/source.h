// Serves runs from elsewhere than files. A plugin derives from Source, and has a method that offers it:
//
//   runboard::Source* source();  // Null if its flags ask for none.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "runboard/abi.h"
#include "runboard/interop.h"
#include "runboard/tensor.h"

namespace runboard {

// See runboard_sink. It throws when the host wants no more.
class Sink {
 public:
  explicit Sink(const runboard_sink& sink) : sink_(&sink) {}

  void add(const runboard_source_experiment& experiment) const { check(sink_->experiment(sink_->self, &experiment)); }
  void add(const runboard_source_run& run) const { check(sink_->run(sink_->self, &run)); }
  void add(const runboard_source_series& series) const { check(sink_->series(sink_->self, &series)); }
  void add(const runboard_damage& damage) const { check(sink_->damage(sink_->self, &damage)); }
  void add(std::span<const runboard_point> points) const {
    check(sink_->points(sink_->self, points.data(), points.size()));
  }

 private:
  static void check(runboard_status status) {
    if (status != RUNBOARD_OK) throw std::runtime_error("the host ended the update");
  }

  const runboard_sink* sink_;
};

// See runboard_source. What a method throws is shown in the page.
class Source {
 public:
  enum class Place : std::uint8_t { kBesideLogs, kInPlaceOfLogs };

  explicit Source(std::string location, Place place = Place::kBesideLogs)
      : location_(std::move(location)), place_(place) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // Returns false, having added nothing, if nothing has changed.
  virtual bool update(const Sink& sink) = 0;
  // Throws OutOfReach if another try may succeed.
  virtual Tensor load(std::int64_t series_id, const runboard_point& point) = 0;

  [[nodiscard]] const runboard_source& table() const { return table_; }
  [[nodiscard]] std::string_view table_id() const {
    return place_ == Place::kBesideLogs ? RUNBOARD_SOURCE_ID : RUNBOARD_REPLACING_SOURCE_ID;
  }

 private:
  static runboard_status update_for_host(void* self, const runboard_sink* sink, runboard_error* error) {
    return status_of(error,
                     [&] { return static_cast<Source*>(self)->update(Sink(*sink)) ? RUNBOARD_OK : RUNBOARD_DECLINED; });
  }

  static runboard_status load_for_host(void* self, std::int64_t series_id, const runboard_point* point,
                                       runboard_status (*visit)(void*, const runboard_tensor*), void* context,
                                       runboard_error* error) {
    return lend_loaded([&] { return static_cast<Source*>(self)->load(series_id, *point); }, visit, context, error);
  }

  std::string location_;
  Place place_;
  runboard_source table_{.self = this, .location = str(location_), .update = update_for_host, .load = load_for_host};
};

}  // namespace runboard
