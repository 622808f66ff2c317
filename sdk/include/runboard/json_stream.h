// JSON answers of any length, in constant memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "runboard/http.h"
#include "runboard/json.h"
#include "runboard/samples.h"

namespace runboard {

inline constexpr std::size_t kStreamedPartBytes = std::size_t{64} * 1024;

// `fill(json, send)` writes the answer, and calls `send()` between items, which passes on what has piled up.
void stream_json(Exchange& exchange, const auto& fill) {
  exchange.stream({{"Content-Type", std::string(kJsonType)}}, [&](const auto& write) {
    Json json;
    fill(json, [&] {
      if (json.text().size() >= kStreamedPartBytes) write(json.take());
    });
    write(json.take());
  });
}

// Writes an array in which `write_point(point)` makes each item, for at most `limit` points. 0 means all.
void write_samples(Json& json, const auto& send, const Series& series, std::uint64_t limit, const auto& write_point) {
  json.array([&] {
    for_each_sample(series, limit, [&](const Point& point) {
      write_point(point);
      send();
    });
  });
}

}  // namespace runboard
