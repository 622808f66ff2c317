#include <map>
#include <optional>
#include <string>

#include "analysis/analysis.h"
#include "analysis/breakdown.h"
#include "analysis/op_table.h"
#include "tables/tables.h"

namespace runboard::profile::analysis {
namespace {

// A summary, so that two profiles can be compared that do not fit in memory together.
struct Side {
  explicit Side(const Profile& profile) : ops(profile.derived<OpTable>()), damage(profile.trace().damage) {
    const auto& breakdown = profile.derived<Breakdown>();
    step_count = breakdown.steps.size();
    if (!breakdown.devices.empty()) total = breakdown.total;
    const auto& stats = profile.derived<KernelStats>().rows;
    for (const auto& row : stats | std::views::take(kMaxTableRows)) {
      kernels.push_back({{row.name, "kernel", true}, row.count, row.total_us, row.total_us});
    }
    omitted = ops.omitted + stats.size() - kernels.size();
  }

  OpTable ops;
  std::vector<OpRow> kernels;
  std::size_t omitted = 0;
  std::size_t step_count = 0;
  std::optional<Split> total;
  std::optional<std::string> damage;
};

struct Figures {
  double count = 0;
  double total_us = 0;
  double self_us = 0;
};

struct Difference {
  Figures base;
  Figures current;
  bool is_kernel = false;
};

void write_side(Json& json, std::string_view key, const Side& side, std::size_t divisor) {
  json.key(key).object([&] {
    json.field("step_count", side.step_count).field("damage", side.damage).field("are_ops", side.ops.are_ops);
    if (side.total) json.key("mean").object([&] { (*side.total / divisor).write(json); });
  });
}

void add_side(std::map<Op, Difference>& rows, Figures Difference::* column, const Side& side, std::size_t divisor) {
  const auto by = static_cast<double>(divisor);
  for (const auto* table : {&side.ops.rows, &side.kernels}) {
    for (const OpRow& row : *table) {
      Difference& difference = rows[row.op];
      difference.*column = {static_cast<double>(row.count) / by, row.total_us / by, row.self_us / by};
      difference.is_kernel = table == &side.kernels;
    }
  }
}

}  // namespace

void write_comparison(Json& json, Profiles& profiles, const Request& request) {
  const auto current = profiles.summary<Side>(request.required("run"), request.param("host").value_or(""));
  const auto base = profiles.summary<Side>(request.required("base_run"), request.param("base_host").value_or(""));
  // Or else the profile with more steps would look slower.
  const bool is_per_step = base->step_count > 0 && current->step_count > 0;
  const auto divisor = [&](const Side& side) { return is_per_step ? side.step_count : 1; };

  std::map<Op, Difference> rows;
  add_side(rows, &Difference::base, *base, divisor(*base));
  add_side(rows, &Difference::current, *current, divisor(*current));

  json.field("is_per_step", is_per_step).field("omitted", base->omitted + current->omitted);
  write_side(json, "base", *base, divisor(*base));
  write_side(json, "current", *current, divisor(*current));
  write_objects(json, "rows", rows, [&](const auto& row) {
    const auto& [op, difference] = row;
    write_op(json, op);
    json.field("is_kernel", difference.is_kernel);
    json.field("base_count", difference.base.count).field("count", difference.current.count);
    json.field("base_total_us", difference.base.total_us).field("total_us", difference.current.total_us);
    json.field("base_self_us", difference.base.self_us).field("self_us", difference.current.self_us);
  });
}

}  // namespace runboard::profile::analysis
