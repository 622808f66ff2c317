#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "analysis/analysis.h"
#include "analysis/breakdown.h"
#include "analysis/nesting.h"
#include "analysis/op_table.h"
#include "analysis/roles.h"

namespace runboard::profile::analysis {
namespace {

struct Iterators {
  struct Row {
    const Kind* kind = nullptr;
    std::uint64_t count = 0;
    double total_us = 0;
    double longest_us = 0;
    // Its self time, in two parts.
    double waited_us = 0;
    double background_us = 0;
  };

  explicit Iterators(const Profile& profile) {
    const Trace& trace = profile.trace();
    const auto& roles = profile.derived<Roles>();
    std::map<std::string_view, Row> by_name;
    for (Index track = 0; track < trace.tracks.size(); ++track) {
      const auto is_wait = [&](Index event) { return roles.of(track, event) == Role::kInputWait; };
      const auto is_input = [&](Index event) { return is_wait(event) || roles.of(track, event) == Role::kInputStage; };
      visit_nested(trace, trace.tracks[track], is_input, [&](const Nested& nested) {
        const Kind& kind = trace.kind_of(nested.event);
        const double duration = as_micros(trace.events.duration[nested.event]);
        Row& row = by_name[kind.full_name()];
        row.kind = &kind;
        ++row.count;
        row.total_us += duration;
        row.longest_us = std::max(row.longest_us, duration);
        auto& total_us = is_wait(nested.outermost) ? row.waited_us : row.background_us;
        total_us += as_micros(nested.self);
      });
    }
    for (const auto& [name, row] : by_name) rows.push_back(row);
    std::ranges::stable_sort(rows, std::greater(),
                             [](const Row& row) { return std::pair(row.waited_us, row.background_us); });
  }

  std::vector<Row> rows;  // The longest wait first.
};

}  // namespace

void write_input(Json& json, const Profile& profile) {
  const auto& breakdown = profile.derived<Breakdown>();
  const auto& rows = profile.derived<Iterators>().rows;
  json.field("waited_us", breakdown.input_wait_us).field("step_count", breakdown.steps.size());
  if (!breakdown.devices.empty()) {
    json.key("cost").object([&] {
      json.field("duration_us", breakdown.total.duration()).field("loading_us", breakdown.total.loading);
      if (breakdown.is_on_accelerator) json.field("copying_us", breakdown.total.copying);
    });
  }
  json.field("omitted", rows.size() - std::min(rows.size(), kMaxTableRows));
  write_objects(json, "rows", rows | std::views::take(kMaxTableRows), [&](const Iterators::Row& row) {
    json.field("name", row.kind->full_name()).field("count", row.count);
    json.field("total_us", row.total_us).field("longest_us", row.longest_us);
    json.field("waited_us", row.waited_us).field("background_us", row.background_us);
    if (row.kind->op != kNone) {
      const Op& op = profile.trace().ops[row.kind->op];
      json.field("op", op.name).field("category", op.category);
    }
  });
}

}  // namespace runboard::profile::analysis
