// A device works through what the host has asked of it, often long after the host's step has ended.
#pragma once

#include <vector>

#include "analysis/coverage.h"
#include "analysis/roles.h"
#include "trace/trace.h"

namespace runboard::profile::analysis {

class Backlog {
 public:
  // Of an accelerator.
  Backlog(const Trace& trace, const std::vector<Launch>& launches, Index process);
  // Of the host, on whose other threads JAX runs its programs.
  explicit Backlog(const Trace& trace);

  // When the device had finished all that was asked of it before `time`.
  [[nodiscard]] Time cleared(Time time) const;

 private:
  // Requests must come in the order of time.
  void add(Time asked, Time done);

  Intervals marks_;  // From a request to the end of its work. Both ascend.
};

}  // namespace runboard::profile::analysis
