// Every point of a chart's lines, as CSV.
#include <algorithm>
#include <array>
#include <functional>

#include "group_line.h"
#include "runboard/csv.h"
#include "runboard/scalar_chart.h"
#include "runboard/scalar_routes.h"

namespace runboard::scalar_chart {
namespace {

constexpr std::uint64_t kPointsPerPart = 2048;
constexpr std::uint32_t kPartsOfGroup = 4096;

struct ChartPoints {
  // Both kinds of row begin alike.
  void begin_row(std::string& text, std::string_view name, std::string_view tag, double x) const {
    append_csv_text(text, name);
    append_csv_text(text += ',', tag);
    const auto whole = view.axis == Axis::kStep || view.axis == Axis::kOrder ? as_whole(x) : std::nullopt;
    if (whole) return append_number(text += ',', *whole);
    append_csv_number(text += ',', x);
  }

  [[nodiscard]] bool is_in_view(double x) const {
    return std::isfinite(x) && (!view.range || (x >= view.range->low && x <= view.range->high));
  }

  [[nodiscard]] std::string heading() const {
    constexpr std::array kAxes{"step", "relative_time", "wall_time", "order"};
    constexpr std::array kBands{"deviation", "standard_error", "range"};
    std::string text = "line,tag,";
    append_csv_text(text, view.axis == Axis::kTag ? view.x_tag : kAxes.at(static_cast<std::size_t>(view.axis)));
    text += view.smoothing > 0 ? ",value,smoothed" : ",value";
    const std::string band_name = kBands.at(static_cast<std::size_t>(band));
    if (has_groups) text += ",runs," + band_name + "_low," + band_name + "_high";
    return text + '\n';
  }

  void append_point(std::string& text, const Series& series, double x, double value, double smoothed) const {
    begin_row(text, series.run(), series.tag(), x);
    append_csv_number(text += ',', value);
    if (view.smoothing > 0) append_csv_number(text += ',', smoothed);
    text += has_groups ? ",1,,\n" : "\n";
  }

  // A group is made of smoothed runs, so with smoothing it has no raw value.
  void append_group_row(std::string& text, std::string_view name, std::string_view tag, const GroupRow& row) const {
    begin_row(text, name, tag, row.x);
    append_csv_number(text += view.smoothing > 0 ? ",," : ",", row.center);
    append_number(text += ',', row.count);
    append_csv_number(text += ',', row.low);
    append_csv_number(text += ',', row.high);
    text += '\n';
  }

  ChartView view;
  Center center;
  Band band;
  bool has_groups;
};

Parts points_of_run(ChartPoints chart, SeriesOnAxis plotted) {
  Smoother smoother(chart.view.smoothing);
  const Selection all = plotted.all();
  for (std::uint64_t index = 0; index < all.count;) {
    std::string text;
    for (const Point& point :
         plotted.series().points({.points = all.points, .first = index, .count = kPointsPerPart})) {
      const double x = plotted.x_of(point, index++);
      const double smoothed = smoother.next(point.value);
      if (chart.is_in_view(x)) chart.append_point(text, plotted.series(), x, point.value, smoothed);
    }
    co_yield std::move(text);
  }
}

Parts points_of_group(ChartPoints chart, std::vector<Member> members, std::string_view name, std::string_view tag) {
  ChartView in_parts = chart.view;
  in_parts.width = kPartsOfGroup;
  GroupWalk walk(members, in_parts, chart.center, chart.band);
  for (walk.start_at(); walk.next_bin();) {
    std::string text;
    for (const GroupRow& row : walk.all_rows()) {
      if (chart.is_in_view(row.x)) chart.append_group_row(text, name, tag, row);
    }
    co_yield std::move(text);
  }
}

// The runs first, and then the groups.
std::vector<std::function<Parts()>> lines_of(const Snapshot& snapshot, const Request& request,
                                             const ChartPoints& chart) {
  const auto singles = parse_run_ids(request.param("runs").value_or(""));
  const auto groups = request.params("group");
  const auto names = request.params("name");
  if (names.size() != groups.size()) throw BadRequest(R"(each "group" needs a "name")");
  std::vector<std::function<Parts()>> lines;
  for (const auto tag : request.params("tag")) {
    for (const Series& series : series_among(snapshot, tag, singles))
      lines.emplace_back([=] { return points_of_run(chart, SeriesOnAxis(snapshot, series, chart.view)); });
    for (std::size_t index = 0; index < groups.size(); ++index) {
      lines.emplace_back([=, ids = parse_run_ids(groups[index]), name = names[index]] {
        return points_of_group(chart, members_among(snapshot, tag, ids, chart.view), name, tag);
      });
    }
  }
  return lines;
}

Parts all_points(std::string heading, std::vector<std::function<Parts()>> lines) {
  co_yield std::move(heading);
  for (const auto& line : lines) {
    Parts parts = line();
    while (auto part = parts.next()) co_yield std::string(std::move(*part));
  }
}

}  // namespace

void answer_points(Exchange& exchange, const Snapshot& snapshot) {
  const Request& request = exchange.request();
  const ChartPoints chart{.view = ChartView::of(request, false),
                          .center = requested_center(request),
                          .band = requested_band(request),
                          .has_groups = request.param("group").has_value()};
  auto title = std::string(request.param("title").value_or(request.required("tag")));
  std::ranges::replace(title, '/', '_');
  auto lines = lines_of(snapshot, request, chart);
  exchange.send({{"Content-Type", std::string(kCsvType)}, attachment_header(title + ".csv")},
                all_points(chart.heading(), std::move(lines)));
}

}  // namespace runboard::scalar_chart
