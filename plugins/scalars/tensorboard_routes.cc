// Whole series in TensorBoard's formats. They are streamed, because we keep every point.
#include <cmath>
#include <set>
#include <string>

#include "runboard/samples.h"
#include "runboard/step_routes.h"
#include "scalars.h"

namespace runboard::scalars {
namespace {

constexpr std::size_t kPartBytes = std::size_t{64} * 1024;

Headers json_headers() { return {{"Content-Type", std::string(kJsonType)}}; }

// [[wall time, step, value], ...]
void write_json_points(Json& json, const Series& series, std::uint64_t limit, const auto& write) {
  json.array([&] {
    for_each_sample(series, limit, [&](const Point& point) {
      json.array([&] { json.value(point.wall_time).value(point.step).value(point.value); });
      if (json.text().size() >= kPartBytes) write(json.take());
    });
  });
}

void append_cell(std::string& text, double number) {
  if (std::isnan(number)) {
    text += "nan";  // Whatever its sign bit says.
  } else {
    append_real(text, number);
  }
}

void write_csv(const Series& series, std::uint64_t limit, const auto& write) {
  std::string text = "Wall time,Step,Value\r\n";
  for_each_sample(series, limit, [&](const Point& point) {
    append_cell(text, point.wall_time);
    text += ',';
    append_number(text, point.step);
    text += ',';
    append_cell(text, point.value);
    text += "\r\n";
    if (text.size() >= kPartBytes) write(std::exchange(text, {}));
  });
  write(text);
}

}  // namespace

void Scalars::scalars(Exchange& exchange) const {
  const Request& request = exchange.request();
  const auto snapshot = host_.snapshot();
  const auto series = requested_series(snapshot, kName, request);

  if (request.param("format") == "csv") {
    return exchange.stream({{"Content-Type", "text/csv; charset=utf-8"}},
                           [&](const auto& write) { write_csv(series, host_.sample_limit(), write); });
  }
  exchange.stream(json_headers(), [&](const auto& write) {
    Json json;
    write_json_points(json, series, host_.sample_limit(), write);
    write(json.take());
  });
}

void Scalars::scalars_multirun(Exchange& exchange) const {
  const auto tags = exchange.request().params("tag");
  if (tags.size() != 1) throw BadRequest("the form must have the field \"tag\" exactly once");
  const auto listed = exchange.request().params("runs");
  const auto snapshot = host_.snapshot();

  exchange.stream(json_headers(), [&](const auto& write) {
    Json json;
    json.object([&] {
      for (const auto run : std::set(listed.begin(), listed.end())) {
        if (const auto series = snapshot.find(kName, run, tags.front())) {
          write_json_points(json.key(run), *series, host_.sample_limit(), write);
        }
      }
    });
    write(json.take());
  });
}

}  // namespace runboard::scalars
