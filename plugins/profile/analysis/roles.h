// What each event means to a training step. All that the analyses know of the frameworks' names is behind this.
#pragma once

#include <cstdint>
#include <vector>

#include "trace/trace.h"

namespace runboard::profile::analysis {

enum class Role : std::uint8_t {
  kOther,  // Annotations, launches, Python's frames, and lines that repeat others.
  kCompute,
  kCollective,  // It ends only when every rank has joined it.
  kTransfer,    // Any other communication.
  kCopyIn,      // From the host to an accelerator.
  kInputWait,   // The trainer asks for a batch.
  kInputStage,  // An iterator at work, perhaps in the background.
};

class Roles {
 public:
  // `trace` must outlive this.
  explicit Roles(const Trace& trace);

  [[nodiscard]] Role of(Index track, Index event) const;

 private:
  enum class Place : std::uint8_t { kTrainer, kHelper, kPipeline, kStream, kDeviceLine };

  struct OfKind {
    Role on_host;
    Role on_device;
    bool is_device_work;  // On whichever line of a device it lies.
    bool is_data_loader;
  };

  const Trace* trace_;
  std::vector<OfKind> kinds_;
  std::vector<Place> places_;  // By track.
};

// Whether it only marks a step, or calls the GPU's driver: nobody asks for the time of these.
[[nodiscard]] bool is_step_marker(const Op& op);
[[nodiscard]] bool is_driver_call(const Op& op);

// A piece of an accelerator's work, and where the host asked for it.
struct Launch {
  Moment from;
  Index track;
  Index event;
};

// By the time they were asked for.
[[nodiscard]] std::vector<Launch> launches_of(const Trace& trace, const Roles& roles);

}  // namespace runboard::profile::analysis
