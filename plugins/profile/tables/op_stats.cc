#include <algorithm>
#include <utility>

#include "tables/tables.h"
#include "trace/tpu_times.h"

namespace runboard::profile {
namespace {

// One call of an op, in ticks of its track.
struct Call {
  std::int64_t start;
  std::int64_t duration;
  Index op;
  Index child_count = 0;
  Index last_child = kNone;
  bool is_merged = false;
  double child_ticks = 0;

  [[nodiscard]] std::int64_t end() const { return start + duration; }
};

Call call_on_tpu(const Trace& trace, Index event) {
  const TpuTimes times = tpu_times_of(trace, event);
  return {.start = times.start, .duration = times.duration, .op = trace.kind_of(event).op};
}

std::vector<Call> calls_on(const Trace& trace, const Track& track) {
  const bool is_tpu = trace.hardware_of(track) == Hardware::kTpu;
  std::vector<Call> calls;
  for (const Index event : track.events()) {
    const Index op = trace.kind_of(event).op;
    if (op == kNone) continue;
    calls.push_back(is_tpu ? call_on_tpu(trace, event)
                           : Call{trace.events.start[event], trace.events.duration[event], op});
  }
  if (is_tpu) {
    std::ranges::stable_sort(calls, {}, [](const Call& call) { return std::pair(call.start, -call.duration); });
  }
  return calls;
}

// PyTorch knows that these end in a callback, though the file does not say so. It gives them no self time, no parent
// and no children.
bool is_asynchronous(const Op& op) { return op.name.starts_with("gloo:"); }

// A call's parent is the innermost earlier one that encloses it.
void find_children(std::vector<Call>& calls, const std::vector<Op>& ops) {
  std::vector<Call*> open;
  for (Call& call : calls) {
    if (is_asynchronous(ops[call.op])) continue;
    while (!open.empty() && !encloses(open.back()->end(), call.start, call.end())) open.pop_back();
    if (!open.empty()) {
      ++open.back()->child_count;
      open.back()->last_child = static_cast<Index>(&call - calls.data());
      open.back()->child_ticks += static_cast<double>(call.duration);
    }
    open.push_back(&call);
  }
}

// PyTorch dispatches some ops through themselves, and counts such a chain as one call.
void merge_chains(std::vector<Call>& calls, const std::vector<Op>& ops) {
  for (Call& call : calls) {
    while (!call.is_merged && call.child_count == 1 && ops[calls[call.last_child].op].name == ops[call.op].name) {
      Call& child = calls[call.last_child];
      child.is_merged = true;
      std::tie(call.child_count, call.last_child, call.child_ticks) =
          std::tuple(child.child_count, child.last_child, child.child_ticks);
    }
  }
}

}  // namespace

OpStats::OpStats(const Trace& trace) {
  // Summed in picoseconds, which a double holds exactly for hours.
  for (Index op = 0; op < trace.ops.size(); ++op) rows.push_back({.op = op});
  for (const Track& track : trace.tracks) {
    const Hardware hardware = trace.hardware_of(track);
    auto calls = calls_on(trace, track);
    if (hardware != Hardware::kGpu || trace.format != Format::kXSpace) find_children(calls, trace.ops);
    if (trace.format == Format::kChrome) merge_chains(calls, trace.ops);
    const double tick = hardware == Hardware::kTpu ? 1 : 1000;
    for (const Call& call : calls) {
      if (call.is_merged) continue;
      Row& row = rows[call.op];
      ++row.count;
      row.total_us += static_cast<double>(call.duration) * tick;
      if (!is_asynchronous(trace.ops[call.op]))
        row.self_us += (static_cast<double>(call.duration) - call.child_ticks) * tick;
    }
  }
  std::erase_if(rows, [](const Row& row) { return row.count == 0; });
  for (Row& row : rows) {
    row.total_us /= 1e6;
    row.self_us /= 1e6;
  }
  std::ranges::stable_sort(rows, std::greater(), &Row::self_us);
}

}  // namespace runboard::profile
