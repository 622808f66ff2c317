// How steps bear on each other: which gave a step its inputs, which took its output, and which ran inside it.
// The caller holds the dump's lock.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "dump.h"

namespace runboard::debugger_v2 {

struct GraphTensor {
  OpId op = 0;
  std::optional<std::uint32_t> slot;  // Any output, if there is none.
};

// The nearest trace of a tensor on either side of the trace `from`, in the same host's file.
[[nodiscard]] std::optional<StepIndex> trace_before(const Dump& dump, GraphTensor tensor, StepIndex from);
[[nodiscard]] std::optional<StepIndex> trace_after(const Dump& dump, GraphTensor tensor, StepIndex from);

// The trace of an input as the op of the trace `consumer` got it.
[[nodiscard]] std::optional<StepIndex> trace_of_input(const Dump& dump, GraphTensor input, StepIndex consumer);

// For each tensor id, the earlier execution that gave it. Tensors made from Python's values have none.
[[nodiscard]] std::vector<std::optional<EagerOutput>> producers_of(const Dump& dump, std::span<const std::int64_t> ids,
                                                                   StepIndex consumer);

struct StepRange {
  StepIndex begin = 0;
  StepIndex end = 0;
};

// The traces that were written between the previous execution and this one. None in a dump of several hosts.
[[nodiscard]] StepRange traces_during(const Dump& dump, StepIndex execution);

}  // namespace runboard::debugger_v2
