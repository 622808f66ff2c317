// Computes scalars from others. A plugin derives from Deriver, and has a method that offers it:
//
//   runboard::Deriver* deriver();
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string_view>

#include "runboard/abi.h"
#include "runboard/host.h"
#include "runboard/interop.h"

namespace runboard {

// See runboard_derived_sink. It throws when the host wants no more.
class DerivedSink {
 public:
  explicit DerivedSink(const runboard_derived_sink& sink) : sink_(&sink) {}

  void attempt(std::string_view name) const { check(sink_->attempt(sink_->self, str(name))); }
  void series(std::string_view tag, std::string_view description, std::uint64_t kept = 0) const {
    check(sink_->series(sink_->self, str(tag), str(description), kept));
  }
  void points(std::span<const Point> points) const { check(sink_->points(sink_->self, points.data(), points.size())); }

 private:
  static void check(runboard_status status) {
    if (status == RUNBOARD_INVALID) throw std::runtime_error("an attempt, a series or a point came out of order");
    if (status != RUNBOARD_OK) throw std::runtime_error("the host took no more derived points");
  }

  const runboard_derived_sink* sink_;
};

// See runboard_deriver. What derive() throws is shown in the page. The snapshot is valid only during the call.
class Deriver {
 public:
  explicit Deriver(Host host) : host_(host) {}
  Deriver(const Deriver&) = delete;
  Deriver& operator=(const Deriver&) = delete;
  virtual ~Deriver() = default;

  virtual void derive(const Snapshot& snapshot, std::uint64_t since, const DerivedSink& sink) = 0;

  [[nodiscard]] const runboard_deriver& table() const { return table_; }

 protected:
  [[nodiscard]] const Host& host() const { return host_; }

 private:
  static runboard_status derive_for_host(void* self, const runboard_snapshot* snapshot, std::uint64_t since,
                                         const runboard_derived_sink* sink, runboard_error* error) {
    return status_of(error, [&] {
      auto& deriver = *static_cast<Deriver*>(self);
      deriver.derive(deriver.host_.snapshot(snapshot), since, DerivedSink(*sink));
      return RUNBOARD_OK;
    });
  }

  Host host_;
  runboard_deriver table_{.self = this, .derive = derive_for_host};
};

}  // namespace runboard
