#include <limits>

#include "group_line.h"
#include "runboard/scalar_chart.h"
#include "runboard/scalar_routes.h"

namespace runboard::scalar_chart {
namespace {

// A float has half the digits, and all that were logged.
void write_short(Json& json, double number) {
  const double size = std::abs(number);
  const bool fits = size >= std::numeric_limits<float>::min() && size <= std::numeric_limits<float>::max();
  if (fits) {
    json.value(static_cast<float>(number));
  } else {
    json.value(number);
  }
}

void write_group(Json& json, std::span<const Member> members, std::span<const GroupRow> rows) {
  json.field("runs", members.size()).field("by_order", std::ranges::count_if(members, [](const Member& member) {
                                             return member.series().goes_by_order();
                                           }));
  json.key("rows").array([&] {
    for (const GroupRow& row : rows) {
      json.array([&] {
        json.value(row.x).value(row.count);
        for (const double number : {row.center, row.low, row.high}) write_short(json, number);
      });
    }
  });
  json.field("is_one_value", std::ranges::all_of(members, [](const Member& member) { return member.size() == 1; }));
  json.key("restarts").array([&] {
    for (const Member& member : members) {
      for (const auto& restart : member.restarts) {
        json.object([&] {
          json.field("run", member.series().run())
              .field("step", std::to_string(restart.first))
              .field("x", restart.second);
        });
      }
    }
  });
  json.key("nonfinite").array([&] {
    for (const Member& member : members) {
      if (!member.first_nonfinite) continue;
      json.object([&, &point = *member.first_nonfinite] {
        json.field("run", member.series().run()).field("step", std::to_string(point.first)).field("x", point.second);
      });
    }
  });
}

}  // namespace

void answer_groups(Exchange& exchange, const Snapshot& snapshot) {
  const Request& request = exchange.request();
  const auto view = ChartView::of(request);
  const auto center = requested_center(request);
  const auto band = requested_band(request);
  const auto tag = request.required("tag");

  Json json;
  exchange.respond(json.array([&] {
    for (const auto text : request.params("group")) {
      exchange.throw_if_cancelled();
      auto members = members_among(snapshot, tag, parse_run_ids(text), view);
      json.object([&] {
        write_group(json, members,
                    group_line(' ' + std::string(text) + ' ' + std::string(tag), members, view, center, band));
        json.field("last", last_value_of(members, center));
      });
    }
  }));
}

}  // namespace runboard::scalar_chart
