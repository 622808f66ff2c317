// Each kind of finding, with its sentence and its further fields. docs/health.md lists them.
#pragma once

#include <cstdint>
#include <span>

#include "divergence.h"
#include "nonfinite.h"
#include "precursors.h"
#include "runboard/annotations.h"
#include "runboard/job_table.h"
#include "spikes.h"

namespace runboard::health {

[[nodiscard]] Annotation nonfinite_finding(const Nonfinite& first, std::size_t later_tags,
                                           std::span<const Precursor> moved_first);
[[nodiscard]] Annotation zero_loss_finding(const Series& series, const Point& first,
                                           std::span<const Precursor> moved_first);
[[nodiscard]] Annotation divergence_finding(const Series& series, const Divergence& divergence,
                                            std::span<const Precursor> moved_first);
[[nodiscard]] Annotation spike_finding(const Series& series, const Spike& spike);
[[nodiscard]] Annotation restart_finding(const Series& series, const Resume& resume, std::uint64_t abandoned);
[[nodiscard]] Annotation rerun_finding(const Attempt& latest);
[[nodiscard]] Annotation stall_finding(const Attempt& attempt, const JobStanding& standing,
                                       std::span<const Precursor> moved_first);
[[nodiscard]] Annotation damage_finding(const Damage& damage);

}  // namespace runboard::health
