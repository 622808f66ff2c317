#include "tables/tables.h"

#include <algorithm>
#include <map>
#include <string_view>

#include "formats/micros.h"

namespace runboard::profile {

KernelStats::KernelStats(const Trace& trace) {
  std::map<std::string_view, Index> row_of_name;
  std::vector<Index> row_of_kind;
  row_of_kind.reserve(trace.kinds.size());
  for (const Kind& kind : trace.kinds) {
    const auto next = static_cast<Index>(rows.size());
    row_of_kind.push_back(kind.is_kernel ? row_of_name.try_emplace(kind.full_name(), next).first->second : kNone);
    if (row_of_kind.back() == next) rows.push_back({.name = kind.full_name(), .example = kNone});
  }
  for (Index event = 0; event < trace.events.size(); ++event) {
    const Index number = row_of_kind[trace.events.kind[event]];
    if (number == kNone) continue;
    Row& row = rows[number];
    const double micros = as_micros(trace.events.duration[event]);
    if (row.count == 0 || micros > row.max_us) std::tie(row.example, row.max_us) = std::pair(event, micros);
    row.min_us = row.count++ == 0 ? micros : std::min(row.min_us, micros);
    row.total_us += static_cast<double>(trace.events.duration[event]);  // In nanoseconds until all are summed.
  }
  std::erase_if(rows, [](const Row& row) { return row.count == 0; });
  for (Row& row : rows) row.total_us /= 1000;
  std::ranges::stable_sort(rows, std::greater(), &Row::total_us);
}

namespace {

Json table_of(const auto& rows, const auto& write_row) {
  Json json;
  json.array([&] {
    for (const auto& row : rows) json.object([&] { write_row(json, row); });
  });
  return json;
}

}  // namespace

void write_op(Json& json, const Op& op) {
  json.field("name", op.name).field("category", op.category).field("device", op.is_on_device ? "device" : "host");
}

void write_kernel(Json& json, const KernelStats::Row& row) {
  json.field("name", row.name).field("count", row.count).field("total_us", row.total_us);
  json.field("min_us", row.min_us).field("max_us", row.max_us);
}

Json op_stats_json(const Trace& trace, const OpStats& stats) {
  return table_of(stats.rows, [&](Json& json, const OpStats::Row& row) {
    write_op(json, trace.ops[row.op]);
    json.field("count", row.count).field("total_us", row.total_us).field("self_us", row.self_us);
  });
}

Json kernel_stats_json(const KernelStats& stats) { return table_of(stats.rows, write_kernel); }

Json steps_json(const Trace& trace) {
  return table_of(trace.steps, [](Json& json, const Step& step) {
    json.field("name", step.name)
        .key("start_us")
        .raw(micros_text(step.start))
        .field("duration_us", as_micros(step.duration));
  });
}

Json memory_json(const Trace& trace) {
  return table_of(trace.memory, [](Json& json, const MemoryUse& use) {
    json.field("device", use.device)
        .field("peak_bytes", std::ranges::max(use.samples, {}, &MemoryUse::Sample::in_use).in_use);
  });
}

}  // namespace runboard::profile
