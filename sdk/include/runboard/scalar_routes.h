// Whole scalar series in TensorBoard's formats. They are sent in parts, because every point is kept.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "runboard/csv.h"
#include "runboard/json_stream.h"
#include "runboard/step_routes.h"

namespace runboard {

inline constexpr const char* kScalarType = "scalars";

// [wall time, step, value], as an item for json_array_of() or json_object_of().
inline void write_scalar(Json& json, const Series& /*series*/, const Point& point) {
  json.array([&] { json.value(point.wall_time).value(point.step).value(point.value); });
}

namespace detail {

inline Generator<Point> written_points_of(Series series) {
  for (auto points = points_with_roles(series); const auto each = points.next();) co_yield each->first;
}

inline Parts scalars_as_csv(Snapshot /*keeps the points alive*/, Generator<Point> points) {
  std::string text = "Wall time,Step,Value\r\n";
  while (const auto point = points.next()) {
    append_csv_number(text, point->wall_time);
    text += ',';
    append_number(text, point->step);
    text += ',';
    append_csv_number(text, point->value);
    text += "\r\n";
    if (text.size() >= kStreamedPartBytes) co_yield std::exchange(text, {});
  }
  co_yield std::move(text);
}

}  // namespace detail

// Answers with the series of the parameters `run` and `tag`: as JSON, or as CSV if `format` says so. That is its main
// line, or with `points=all` every point of its attempt, in the order of writing.
inline void answer_scalars(Exchange& exchange, const Snapshot& snapshot, std::uint64_t limit) {
  const Request& request = exchange.request();
  const auto series = requested_series(snapshot, kScalarType, request);
  auto points = request.param("points") == "all" ? detail::written_points_of(series) : samples_of(series, limit);
  if (request.param("format") == "csv") {
    exchange.send({{"Content-Type", std::string(kCsvType)}}, detail::scalars_as_csv(snapshot, std::move(points)));
  } else {
    send_json(exchange, json_array_of(snapshot, series, std::move(points), write_scalar));
  }
}

}  // namespace runboard
