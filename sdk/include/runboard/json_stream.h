// JSON answers of any length, in constant memory.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/http.h"
#include "runboard/json.h"
#include "runboard/samples.h"

namespace runboard {

inline void send_json(Exchange& exchange, Parts parts) {
  exchange.send({{"Content-Type", std::string(kJsonType)}}, std::move(parts));
}

// Makes the item of one point. It runs after the handler has returned, so it must own what it captures.
using WritePoint = std::function<void(Json&, const Series&, const Point&)>;

[[nodiscard]] inline Parts json_array_of(Snapshot /*keeps the series alive*/, Series series, Generator<Point> points,
                                         WritePoint write_item) {
  co_yield "[";
  Json json;
  while (const auto point = points.next()) {
    write_item(json, series, *point);
    if (json.text().size() >= kStreamedPartBytes) co_yield json.take();
  }
  co_yield json.take() + ']';
}

// An object with an array for each series, under its `key`: &Series::run or &Series::tag. See samples_of().
[[nodiscard]] inline Parts json_object_of(Snapshot snapshot, std::vector<Series> all,
                                          std::string_view (Series::*key)() const, std::uint64_t limit,
                                          WritePoint write_item) {
  co_yield "{";
  for (std::string comma; const Series& series : all) {
    co_yield std::exchange(comma, ",") + Json().key((series.*key)()).take();
    auto parts = json_array_of(snapshot, series, samples_of(series, limit), write_item);
    while (auto part = parts.next()) co_yield std::move(*part);
  }
  co_yield "}";
}

[[nodiscard]] inline Parts enclosed(std::string before, Parts parts, std::string after) {
  co_yield std::move(before);
  while (auto part = parts.next()) co_yield std::move(*part);
  co_yield std::move(after);
}

// For Exchange::stream(), and so it holds a thread. `fill(json, send)` writes the answer, and calls `send()` between
// items, which passes on what has piled up.
void stream_json(Exchange& exchange, const auto& fill) {
  exchange.stream({{"Content-Type", std::string(kJsonType)}}, [&](const auto& write) {
    Json json;
    fill(json, [&] {
      if (json.text().size() >= kStreamedPartBytes) write(json.take());
    });
    write(json.take());
  });
}

}  // namespace runboard
