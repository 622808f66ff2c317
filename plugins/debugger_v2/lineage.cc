#include "lineage.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <unordered_map>

namespace runboard::debugger_v2 {
namespace {

auto is_trace_of(GraphTensor tensor, const Step& beside) {
  return [tensor, file = beside.file](const Step& step) {
    return step.op == tensor.op && step.slot == tensor.slot.value_or(step.slot) && step.file == file;
  };
}

// Nothing orders a placeholder's trace before those of its consumers. If both were traced equally often, they pair up.
std::optional<StepIndex> trace_in_same_call(const Dump& dump, GraphTensor input, StepIndex consumer) {
  const auto& steps = dump.traces().steps;
  const Step& own = steps[consumer];
  const auto is_own = is_trace_of({.op = own.op, .slot = own.slot}, own);
  const auto is_input = is_trace_of(input, own);
  if (std::ranges::count_if(steps, is_own) != std::ranges::count_if(steps, is_input)) return std::nullopt;
  auto earlier_calls = std::ranges::count_if(std::span(steps).first(consumer), is_own);
  for (StepIndex index = 0; index < steps.size(); ++index) {
    if (!is_input(steps[index])) continue;
    if (earlier_calls == 0) return index;
    --earlier_calls;
  }
  return std::nullopt;
}

}  // namespace

std::optional<StepIndex> trace_before(const Dump& dump, GraphTensor tensor, StepIndex from) {
  if (!dump.program().ops()[tensor.op].is_traced) return std::nullopt;
  const auto& steps = dump.traces().steps;
  const auto matches = is_trace_of(tensor, steps[from]);
  for (StepIndex index = from; index-- > 0;) {
    if (matches(steps[index])) return index;
  }
  return std::nullopt;
}

std::optional<StepIndex> trace_after(const Dump& dump, GraphTensor tensor, StepIndex from) {
  if (!dump.program().ops()[tensor.op].is_traced) return std::nullopt;
  const auto& steps = dump.traces().steps;
  const auto matches = is_trace_of(tensor, steps[from]);
  for (StepIndex index = from + 1; index < steps.size(); ++index) {
    if (matches(steps[index])) return index;
  }
  return std::nullopt;
}

std::optional<StepIndex> trace_of_input(const Dump& dump, GraphTensor input, StepIndex consumer) {
  const Op& op = dump.program().ops()[input.op];
  if (op.is_traced && op.type == "Placeholder") {
    if (const auto paired = trace_in_same_call(dump, input, consumer)) return paired;
  }
  return trace_before(dump, input, consumer);
}

std::vector<std::optional<EagerOutput>> producers_of(const Dump& dump, std::span<const std::int64_t> ids,
                                                     StepIndex consumer) {
  std::vector<std::optional<EagerOutput>> producers(ids.size());
  std::unordered_multimap<std::int64_t, std::size_t> wanted;
  for (std::size_t input = 0; input < ids.size(); ++input) wanted.emplace(ids[input], input);

  const auto& outputs = dump.eager_outputs();
  auto output = std::make_reverse_iterator(std::ranges::lower_bound(outputs, consumer, {}, &EagerOutput::step));
  for (; output != outputs.rend() && !wanted.empty(); ++output) {
    while (const auto found = wanted.extract(output->id)) producers[found.mapped()] = *output;
  }
  return producers;
}

StepRange traces_during(const Dump& dump, StepIndex execution) {
  // Several hosts' traces are not in order of time.
  if (dump.files().sets.size() > 1) return {};
  const auto first_trace_after = [&](StepIndex earlier) {
    const double time = dump.execution(earlier)->wall_time;
    const auto all = std::views::iota(StepIndex{0}, static_cast<StepIndex>(dump.traces().steps.size()));
    const auto is_earlier = [&](StepIndex trace) { return dump.trace(trace)->wall_time <= time; };
    return static_cast<StepIndex>(std::ranges::partition_point(all, is_earlier) - all.begin());
  };
  const StepIndex end = first_trace_after(execution);
  return {.begin = execution == 0 ? 0 : std::min(end, first_trace_after(execution - 1)), .end = end};
}

}  // namespace runboard::debugger_v2
