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

// [[wall time, step, value], ...], inside stream_json().
void write_scalars(Json& json, const auto& send, const Series& series, std::uint64_t limit) {
  write_samples(json, send, series, limit, [&](const Point& point) {
    json.array([&] { json.value(point.wall_time).value(point.step).value(point.value); });
  });
}

// Answers with the series of the parameters `run` and `tag`: as JSON, or as CSV if `format` says so.
inline void answer_scalars(Exchange& exchange, const Snapshot& snapshot, std::uint64_t limit) {
  const auto series = requested_series(snapshot, kScalarType, exchange.request());
  if (exchange.request().param("format") != "csv") {
    return stream_json(exchange, [&](Json& json, const auto& send) { write_scalars(json, send, series, limit); });
  }
  exchange.stream({{"Content-Type", std::string(kCsvType)}}, [&](const auto& write) {
    std::string text = "Wall time,Step,Value\r\n";
    for_each_sample(series, limit, [&](const Point& point) {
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
