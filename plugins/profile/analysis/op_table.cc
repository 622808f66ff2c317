#include "analysis/op_table.h"

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "analysis/analysis.h"
#include "analysis/nesting.h"
#include "analysis/roles.h"
#include "tables/tables.h"

namespace runboard::profile::analysis {
namespace {

// By op. Each launch goes to the innermost op around it, the driver's call apart.
std::vector<double> launched_micros(const Trace& trace, const Roles& roles) {
  const auto is_op = [&](Index event) {
    const Index op = trace.kind_of(event).op;
    return op != kNone && !is_driver_call(trace.ops[op]);
  };
  Sweep sweep(trace);
  std::vector<double> launched(trace.ops.size());
  for (const Launch& launch : launches_of(trace, roles)) {
    const Index around = sweep.innermost_at(launch.from, is_op);
    if (around != kNone) launched[trace.kind_of(around).op] += as_micros(trace.events.duration[launch.event]);
  }
  return launched;
}

std::vector<OpRow> rows_of_ops(const Profile& profile) {
  const Trace& trace = profile.trace();
  const auto launched = launched_micros(trace, profile.derived<Roles>());
  std::vector<const Kind*> compiled(trace.ops.size());
  for (const Kind& kind : trace.kinds) {
    if (kind.op != kNone && kind.hlo_module != kNone) compiled[kind.op] = &kind;
  }
  std::vector<OpRow> rows;
  for (const OpStats::Row& stats : profile.derived<OpStats>().rows) {
    rows.push_back({trace.ops[stats.op], stats.count, stats.total_us, stats.self_us, launched[stats.op]});
    if (const Kind* kind = compiled[stats.op]) {
      rows.back().hlo_module = trace.hlo_modules[kind->hlo_module].name;
      rows.back().hlo_instruction = kind->hlo_instruction;
    }
  }
  return rows;
}

std::vector<OpRow> rows_of_names(const Trace& trace) {
  std::vector<OpRow> rows;
  std::map<std::string_view, std::size_t> by_name;
  std::vector<std::size_t> by_kind;
  for (const Kind& kind : trace.kinds) {
    const auto [entry, is_new] = by_name.emplace(kind.name, rows.size());
    if (is_new) rows.push_back({.op = {.name = kind.name, .category = {}}});
    by_kind.push_back(entry->second);
  }
  for (const Track& track : trace.tracks) {
    visit_nested(
        trace, track, [](Index) { return true; },
        [&](const Nested& nested) {
          OpRow& row = rows[by_kind[trace.events.kind[nested.event]]];
          ++row.count;
          row.total_us += as_micros(trace.events.duration[nested.event]);
          row.self_us += as_micros(nested.self);
        });
  }
  std::erase_if(rows, [](const OpRow& row) { return row.count == 0; });
  std::ranges::stable_sort(rows, std::greater(), &OpRow::self_us);
  return rows;
}

}  // namespace

void OpRow::write(Json& json) const {
  write_op(json, op);
  json.field("count", count).field("total_us", total_us).field("self_us", self_us).field("launched_us", launched_us);
  if (!hlo_instruction.empty()) json.field("module", hlo_module).field("instruction", hlo_instruction);
}

OpTable::OpTable(const Profile& profile)
    : are_ops(!profile.trace().ops.empty()), rows(are_ops ? rows_of_ops(profile) : rows_of_names(profile.trace())) {
  omitted = rows.size() - std::min(rows.size(), kMaxTableRows);
  rows.resize(rows.size() - omitted);
  rows.shrink_to_fit();
}

void write_ops(Json& json, const Profile& profile) {
  const auto& table = profile.derived<OpTable>();
  json.field("are_ops", table.are_ops).field("omitted", table.omitted);
  write_objects(json, "rows", table.rows, [&](const OpRow& row) { row.write(json); });
}

}  // namespace runboard::profile::analysis
