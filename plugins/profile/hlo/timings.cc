#include "hlo/timings.h"

#include "trace/arguments.h"

namespace runboard::profile::hlo {
namespace {

// As op_stats has it: a TPU's own figure goes before the event's.
double micros_of(const Trace& trace, const Track& track, Index event) {
  if (trace.hardware_of(track) == Hardware::kTpu) {
    if (const auto picoseconds = Arguments(trace, event).number("device_duration_ps")) return *picoseconds / 1e6;
  }
  return as_micros(trace.events.duration[event]);
}

}  // namespace

Timings::Timings(const Trace& trace) : modules(trace.hlo_modules.size()) {
  if (modules.empty()) return;
  std::vector<Timing*> of_kind(trace.kinds.size());
  for (Index index = 0; index < trace.kinds.size(); ++index) {
    const Kind& kind = trace.kinds[index];
    if (kind.hlo_module == kNone || kind.op == kNone) continue;
    of_kind[index] = &modules[kind.hlo_module].try_emplace(kind.hlo_instruction, Timing{.op = kind.op}).first->second;
  }
  for (const Track& track : trace.tracks) {
    for (const Index event : track.events()) {
      if (Timing* timing = of_kind[trace.events.kind[event]]) {
        ++timing->count;
        timing->total_us += micros_of(trace, track, event);
      }
    }
  }
}

}  // namespace runboard::profile::hlo
