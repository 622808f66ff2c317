// Whole scalar series in TensorBoard's formats. They are streamed, because every point is kept.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "runboard/csv.h"
#include "runboard/json_stream.h"
#include "runboard/step_routes.h"

namespace runboard {

inline constexpr const char* kScalarType = "scalars";

inline void write_scalar(Json& json, const Point& point) {
  json.array([&] { json.value(point.wall_time).value(point.step).value(point.value); });
}

// [[wall time, step, value], ...], inside stream_json().
void write_scalars(Json& json, const auto& send, const Series& series, std::uint64_t limit) {
  write_samples(json, send, series, limit, [&](const Point& point) { write_scalar(json, point); });
}

// Answers with the series of the parameters `run` and `tag`: as JSON, or as CSV if `format` says so. That is its main
// line, or with `points=all` every point of its attempt, in the order of writing.
inline void answer_scalars(Exchange& exchange, const Snapshot& snapshot, std::uint64_t limit) {
  const auto series = requested_series(snapshot, kScalarType, exchange.request());
  const auto for_each_point = [&, all = exchange.request().param("points") == "all"](const auto& visit) {
    if (!all) return for_each_sample(series, limit, visit);
    series.for_each_with_role([&](const Point& point, Points) { visit(point); });
  };
  if (exchange.request().param("format") != "csv") {
    return stream_json(exchange, [&](Json& json, const auto& send) {
      json.array([&] {
        for_each_point([&](const Point& point) {
          write_scalar(json, point);
          send();
        });
      });
    });
  }
  exchange.stream({{"Content-Type", std::string(kCsvType)}}, [&](const auto& write) {
    std::string text = "Wall time,Step,Value\r\n";
    for_each_point([&](const Point& point) {
      append_csv_number(text, point.wall_time);
      text += ',';
      append_number(text, point.step);
      text += ',';
      append_csv_number(text, point.value);
      text += "\r\n";
      if (text.size() >= kStreamedPartBytes) write(std::exchange(text, {}));
    });
    write(text);
  });
}

}  // namespace runboard
