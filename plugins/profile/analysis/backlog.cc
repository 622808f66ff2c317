#include "analysis/backlog.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>
#include <string>
#include <string_view>

#include "trace/arguments.h"

namespace runboard::profile::analysis {
namespace {

// A stream keeps its order. So the kernels before its first known launch were launched before the recording began.
Time end_of_earlier_work(const Trace& trace, const std::vector<Launch>& launches, Index process) {
  std::map<Index, const Launch*> first_launches;  // By stream.
  for (const Launch& launch : launches) {
    if (trace.tracks[launch.track].process != process) continue;
    const Launch*& first = first_launches.try_emplace(launch.track, &launch).first->second;
    if (launch.event < first->event) first = &launch;
  }
  const Time first_step_end = trace.steps.front().start + trace.steps.front().duration;
  Time end = kMinTime;
  for (const auto& [track, first] : first_launches) {
    if (first->from.time >= first_step_end) continue;
    for (const Index event : std::views::iota(trace.tracks[track].first_event, first->event)) {
      if (trace.kind_of(event).is_kernel) end = std::max(end, trace.events.end(event));
    }
  }
  return end;
}

// JAX calls the function "<lambda>" in one place, and "_lambda" in the other.
std::string letters_of(std::string_view name) {
  std::string letters(name);
  std::erase_if(letters, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return letters;
}

// Of one jitted function.
struct JittedCalls {
  std::vector<Time> asked;
  std::map<std::string, Interval> runs;  // By their run_id.
};

std::map<std::string, JittedCalls> jitted_calls_in(const Trace& trace) {
  constexpr std::string_view kCall = "PjitFunction(", kModule = "jit_";
  std::map<std::string, JittedCalls> functions;
  for (const Track& track : trace.tracks) {
    Time call_end = kMinTime;  // Each call is there twice, one inside the other.
    for (const Index event : track.events()) {
      const Kind& kind = trace.kind_of(event);
      const Interval span = interval_of(trace, event);
      if (kind.name.starts_with(kCall) && span.start >= call_end) {
        functions[letters_of(kind.name.substr(kCall.size()))].asked.push_back(span.start);
        call_end = span.end;
      } else if (kind.op != kNone && trace.ops[kind.op].name.starts_with(kModule)) {
        const std::string_view op = trace.ops[kind.op].name;
        auto& runs = functions[letters_of(op.substr(0, op.find('/')).substr(kModule.size()))].runs;
        Interval& run = runs.try_emplace(Arguments(trace, event).text("run_id"), span).first->second;
        run = {std::min(run.start, span.start), std::max(run.end, span.end)};
      }
    }
  }
  return functions;
}

// No event ties a call to its run, but they are in the same order. Gives the time from each call to the end of its run.
void pair_calls_with_runs(JittedCalls& calls, Intervals& requests) {
  if (calls.asked.empty() || calls.runs.contains("")) return;
  std::vector<Time> ends;
  for (const auto& [id, run] : calls.runs) ends.push_back(run.end);
  std::ranges::sort(ends);
  std::ranges::sort(calls.asked);
  if (ends.size() > calls.asked.size()) {
    calls.asked.insert(calls.asked.begin(), ends.size() - calls.asked.size(), kMinTime);  // Before the recording.
  } else if (ends.size() < calls.asked.size() && ends.size() > 1) {
    ends.pop_back();  // The recording ended first, most likely in the middle of this run.
  }
  for (std::size_t nth = 0; nth < ends.size(); ++nth) requests.push_back({calls.asked[nth], ends[nth]});
}

}  // namespace

Backlog::Backlog(const Trace& trace, const std::vector<Launch>& launches, Index process) {
  add(kMinTime, end_of_earlier_work(trace, launches, process));
  for (const Launch& launch : launches) {
    if (trace.tracks[launch.track].process == process) add(launch.from.time, trace.events.end(launch.event));
  }
}

Backlog::Backlog(const Trace& trace) {
  Intervals requests;
  for (auto& [name, calls] : jitted_calls_in(trace)) pair_calls_with_runs(calls, requests);
  std::ranges::sort(requests, {}, &Interval::start);
  for (const Interval& request : requests) add(request.start, request.end);
}

void Backlog::add(Time asked, Time done) {
  if (marks_.empty() || done > marks_.back().end) marks_.push_back({asked, done});
}

Time Backlog::cleared(Time time) const {
  const auto later = std::ranges::lower_bound(marks_, time, {}, &Interval::start);
  return later == marks_.begin() ? time : std::max(time, std::prev(later)->end);
}

}  // namespace runboard::profile::analysis
