// The page's routes for the timelines as wholes: their overview, their rows, and moving along them.

#include <algorithm>

#include "dump_limits.h"
#include "routes.h"
#include "tensor_stats.h"

namespace runboard::debugger_v2 {
namespace {

constexpr std::size_t kOverviewBins = 400;

// The steps of a timeline that pass the parameters `filter` and `alerts`.
class Selection {
 public:
  Selection(const Dump& dump, const Request& request)
      : timeline_(wants_traces(request) ? &dump.traces() : &dump.executions()),
        is_alerts_only_(request.param("alerts") == "1") {
    const std::string filter = lower_case(request.param("filter").value_or(""));
    if (filter.empty()) return;
    std::vector<bool> matches;
    for (const Op& op : dump.program().ops()) {
      matches.push_back(lower_case(op.type + ' ' + op.name).find(filter) != std::string::npos);
    }
    std::vector<StepIndex> kept;
    for (std::size_t position = 0, count = size(); position < count; ++position) {
      if (matches[timeline_->steps[at(position)].op]) kept.push_back(at(position));
    }
    filtered_ = std::move(kept);
  }

  [[nodiscard]] std::size_t size() const { return list() == nullptr ? timeline_->steps.size() : list()->size(); }

  [[nodiscard]] StepIndex at(std::size_t position) const {
    return list() == nullptr ? static_cast<StepIndex>(position) : (*list())[position];
  }

  [[nodiscard]] std::size_t count_before(std::size_t index) const {
    if (list() == nullptr) return std::min(index, size());
    return static_cast<std::size_t>(std::ranges::lower_bound(*list(), index) - list()->begin());
  }

 private:
  // Null if every step passes.
  [[nodiscard]] const std::vector<StepIndex>* list() const {
    if (filtered_) return &*filtered_;
    return is_alerts_only_ ? &timeline_->alerted : nullptr;
  }

  const Timeline* timeline_;
  bool is_alerts_only_;
  std::optional<std::vector<StepIndex>> filtered_;
};

void write_timeline(Json& json, const Timeline& timeline) {
  const auto size = timeline.steps.size();
  const auto bins = std::min(size, kOverviewBins);
  json.field("size", size).field("alerts", timeline.alerted.size()).key("buckets").array([&] {
    for (std::size_t bin = 0; bin < bins; ++bin) {
      json.value(timeline.alerted_between(size * bin / bins, size * (bin + 1) / bins).size());
    }
  });
}

// The earliest by the clock. A function's execution is written after its traces, so the op inside it wins.
void write_first_alert(Json& json, const Dump& dump) {
  const auto& trace = dump.traces().earliest_alert;
  const auto& execution = dump.executions().earliest_alert;
  const auto write = [&](std::string_view timeline, StepIndex index) {
    json.key("first_alert").object([&] { json.field("timeline", timeline).field("index", index); });
  };
  if (trace && (!execution || trace->wall_time <= execution->wall_time)) {
    write("graph", trace->step);
  } else if (execution) {
    write("eager", execution->step);
  }
}

void write_files(Json& json, const Dump& dump) {
  std::uint64_t bytes = 0;
  std::uint64_t unread = 0;
  std::size_t damage_count = 0;
  json.key("damage").array([&] {
    for (const FollowedFile& file : dump.followed_files()) {
      bytes += file.size();
      unread += file.unread_bytes();
      damage_count += file.damage_count();
      for (const Damage& damage : file.listed_damage()) {
        json.object([&] {
          json.field("file", file.path().name());
          json.field("offset", damage.offset).field("length", damage.length).field("reason", damage.reason);
        });
      }
    }
  });
  json.field("damage_count", damage_count).field("bytes", bytes).field("unread_bytes", unread);
  json.field("loading", dump.version() == 0 || unread > 0);
}

void write_trace_row(Json& json, const Dump& dump, StepIndex index) {
  const auto trace = dump.trace(index);
  json.field("type", dump.program().ops()[dump.traces().steps[index].op].type);
  json.field("name", trace->name.op).field("slot", trace->name.slot);
  write_stats(json.key("health"), stats_of(trace->mode, trace->tensor));
}

// A row has room for one output: the first that is an alert, or else the first.
void write_execution_row(Json& json, const Dump& dump, StepIndex index) {
  const auto execution = dump.execution(index);
  TensorStats shown;
  for (bool is_first = true; const auto tensor : execution->tensors) {
    TensorStats stats = stats_of(execution->mode, tensor);
    const bool was_first = std::exchange(is_first, false);
    if (was_first || stats.is_alert()) shown = std::move(stats);
    if (shown.is_alert()) break;
  }
  write_stats(json.field("type", execution->type).key("health"), shown);
}

}  // namespace

Json overview(const Dump& dump, const Request& /*request*/) {
  Json json;
  json.object([&] {
    json.field("id", dump.id()).field("version", dump.version()).field("mode", name_of(dump.mode()));
    json.key("graph").object([&] { write_timeline(json, dump.traces()); });
    json.key("eager").object([&] { write_timeline(json, dump.executions()); });
    write_first_alert(json, dump);
    write_files(json, dump);
  });
  return json;
}

Json rows(const Dump& dump, const Request& request) {
  const auto count = request.number<std::size_t>("count").value_or(kMaxRows);
  if (count > kMaxRows) throw BadRequest("ask for at most " + std::to_string(kMaxRows) + " rows at a time");
  const Selection selection(dump, request);
  const auto begin = std::min(request.number<std::size_t>("begin").value_or(0), selection.size());
  const auto end = std::min(begin + count, selection.size());
  const auto write_row = wants_traces(request) ? write_trace_row : write_execution_row;
  Json json;
  json.object([&] {
    json.field("total", selection.size()).field("begin", begin).key("rows").array([&] {
      for (auto position = begin; position < end; ++position) {
        json.object([&] { write_row(json.field("index", selection.at(position)), dump, selection.at(position)); });
      }
    });
  });
  return json;
}

Json seek(const Dump& dump, const Request& request) {
  const Selection selection(dump, request);
  const auto from = request.number<StepIndex>("index").value_or(0);
  const std::int64_t by = request.number<std::int32_t>("by").value_or(0);
  // `from` need not be among the rows. Then the rows on either side of it are one move away.
  const auto before = static_cast<std::int64_t>(selection.count_before(from));
  const auto up_to = static_cast<std::int64_t>(selection.count_before(std::size_t{from} + 1));
  const auto size = static_cast<std::int64_t>(selection.size());
  const bool is_at_end = size == 0 || (by < 0 && before == 0) || (by > 0 && up_to == size);
  Json json;
  if (is_at_end) return json.value(nullptr);
  const auto position = std::clamp<std::int64_t>(by > 0 ? up_to + by - 1 : before + by, 0, size - 1);
  json.object(
      [&] { json.field("position", position).field("index", selection.at(static_cast<std::size_t>(position))); });
  return json;
}

}  // namespace runboard::debugger_v2
