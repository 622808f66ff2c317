#include "export.h"

#include <algorithm>
#include <array>

#include "runboard/pattern.h"
#include "runboard/scalar_routes.h"

namespace runboard::scalars {
namespace {

struct Format {
  std::string_view name;
  std::string_view content_type;
  std::string_view heading;
  std::string (*names)(const Series&);  // What each line of a series begins with.
  void (*append_point)(std::string&, const Point&);
};

std::string csv_names(const Series& series) {
  std::string text;
  append_csv_text(text, series.run());
  append_csv_text(text += ',', series.tag());
  return text + ',';
}

void append_csv_point(std::string& text, const Point& point) {
  append_number(text, point.step);
  append_csv_number(text += ',', point.wall_time);
  append_csv_number(text += ',', point.value);
  text += '\n';
}

std::string json_names(const Series& series) {
  return '{' + Json().field("run", series.run()).field("tag", series.tag()).take() + ',';
}

void append_json_point(std::string& text, const Point& point) {
  text += Json().field("step", point.step).field("wall_time", point.wall_time).field("value", point.value).text();
  text += "}\n";
}

constexpr std::array kFormats{Format{"csv", kCsvType, "run,tag,step,wall_time,value\n", csv_names, append_csv_point},
                              Format{"jsonl", "application/x-ndjson", "", json_names, append_json_point}};

}  // namespace

void answer_export(Exchange& exchange, const Snapshot& snapshot) {
  const Request& request = exchange.request();
  const auto name = request.param("format").value_or("csv");
  const auto* format = std::ranges::find(kFormats, name, &Format::name);
  if (format == kFormats.end()) throw BadRequest("the format must be csv or jsonl, not " + in_quotes(name));
  const Pattern run_matches(request.param("run").value_or(""));
  const Pattern tag_matches(request.param("tag").value_or(""));
  const auto ids = request.param("runs") ? std::optional(requested_runs(request)) : std::nullopt;

  const Headers headers{{"Content-Type", std::string(format->content_type)},
                        attachment_header("scalars." + std::string(name))};
  exchange.stream(headers, [&](const auto& write) {
    std::string text(format->heading);
    for (const Series& series : snapshot.series({.plugin = kScalarType})) {
      if ((ids && !ids->contains(series.run_id())) || !run_matches(series.run()) || !tag_matches(series.tag()))
        continue;
      const auto names = format->names(series);
      series.for_each({}, [&](const Point& point) {
        format->append_point(text += names, point);
        if (text.size() < kStreamedPartBytes) return;
        write(text);
        text.clear();
      });
    }
    write(text);
  });
}

}  // namespace runboard::scalars
