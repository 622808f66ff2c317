#include <limits>

#include "group_line.h"
#include "runboard/scalar_chart.h"
#include "runboard/scalar_routes.h"

namespace runboard::scalar_chart {
namespace {

Center parse_center(std::string_view name) {
  if (name == "mean") return Center::kMean;
  if (name == "median") return Center::kMedian;
  throw BadRequest("the center must be mean or median, not " + in_quotes(name));
}

Band parse_band(std::string_view name) {
  if (name == "deviation") return Band::kDeviation;
  if (name == "error") return Band::kStandardError;
  if (name == "range") return Band::kRange;
  throw BadRequest("the band must be deviation, error or range, not " + in_quotes(name));
}

// A float has half the digits, and all that were logged.
void write_short(Json& json, double number) {
  const double size = std::abs(number);
  const bool fits = size >= std::numeric_limits<float>::min() && size <= std::numeric_limits<float>::max();
  fits ? json.value(static_cast<float>(number)) : json.value(number);
}

void write_group(Json& json, std::span<const Member> members, std::span<const GroupRow> rows) {
  json.field("runs", members.size()).field("by_order", std::ranges::count(members, true, &Member::goes_by_order));
  json.key("rows").array([&] {
    for (const GroupRow& row : rows) {
      json.array([&] {
        json.value(row.x).value(row.count);
        for (const double number : {row.center, row.low, row.high}) write_short(json, number);
      });
    }
  });
  json.key("nonfinite").array([&] {
    for (const Member& member : members) {
      if (!member.first_nonfinite) continue;
      json.object([&, &point = *member.first_nonfinite] {
        json.field("run", member.run).field("step", std::to_string(point.step)).field("x", member.first_nonfinite_x);
      });
    }
  });
}

}  // namespace

void answer_groups(Exchange& exchange, const Snapshot& snapshot) {
  const Request& request = exchange.request();
  const auto view = ChartView::of(request);
  const auto center = parse_center(request.param("center").value_or("mean"));
  const auto band = parse_band(request.param("band").value_or("deviation"));
  const auto all = snapshot.series({.plugin = kScalarType, .tag = request.required("tag"), .each_attempt = true});

  Json json;
  exchange.respond(json.array([&] {
    for (const auto text : request.params("group")) {
      const auto runs = parse_run_ids(text);
      exchange.throw_if_cancelled();
      std::vector<Member> members;
      for (const Series& series : all) {
        if (runs.contains(series.run_id())) members.emplace_back(Placed(snapshot, series, view), view);
      }
      json.object([&] {
        write_group(json, members, group_line(members, view, center, band));
        json.field("last", last_value_of(members, center));
      });
    }
  }));
}

}  // namespace runboard::scalar_chart
