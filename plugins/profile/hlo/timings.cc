#include "hlo/timings.h"

#include "trace/tpu_times.h"

namespace runboard::profile::hlo {
namespace {

double micros_of(const Trace& trace, const Track& track, Index event) {
  if (trace.hardware_of(track) == Hardware::kTpu) return static_cast<double>(tpu_times_of(trace, event).duration) / 1e6;
  return as_micros(trace.events.duration[event]);
}

}  // namespace

Timings::Timings(const Trace& trace) : modules(trace.hlo_modules.size()) {
  if (modules.empty()) return;
  std::vector<Timing*> of_kind(trace.kinds.size());
  for (Index index = 0; index < trace.kinds.size(); ++index) {
    const Kind& kind = trace.kinds[index];
    if (kind.hlo_module == kNone || kind.op == kNone) continue;
    auto& instructions = modules[kind.hlo_module].instructions;
    of_kind[index] = &instructions.try_emplace(kind.hlo_instruction, Timing{.op = kind.op}).first->second;
  }
  for (const Track& track : trace.tracks) {
    Time counted_until = -kMaxTime;
    for (const Index event : track.events()) {
      Timing* timing = of_kind[trace.events.kind[event]];
      if (timing == nullptr) continue;
      const double micros = micros_of(trace, track, event);
      ++timing->count;
      timing->total_us += micros;
      if (trace.events.end(event) <= counted_until) continue;
      counted_until = trace.events.end(event);
      modules[trace.kind_of(event).hlo_module].total_us += micros;
    }
  }
}

}  // namespace runboard::profile::hlo
