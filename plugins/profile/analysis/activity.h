// When a device computed, communicated and waited for input.
#pragma once

#include <string>
#include <vector>

#include "analysis/coverage.h"
#include "analysis/roles.h"
#include "trace/trace.h"

namespace runboard::profile::analysis {

// No moment is in two of the first four.
struct Activity {
  std::string name;
  Index process = kNone;  // Of an accelerator. The host's processes count as one.
  Coverage compute{};
  Coverage communication{};
  Coverage copying{};
  Coverage loading{};
  Coverage busy{};                   // It ran anything of its own.
  std::vector<Index> collectives{};  // Events, by start.
};

struct Activities {
  Activities(const Trace& trace, const Roles& roles);

  // The accelerators that did more than take copies; if there are none, the host, provided that it ran ops.
  std::vector<Activity> devices;
  Coverage input_waits;  // The host's, whether or not a device had work meanwhile.
};

}  // namespace runboard::profile::analysis
