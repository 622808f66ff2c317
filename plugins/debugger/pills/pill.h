// One health pill, as a program sends it and as an event file holds it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runboard/json.h"
#include "stream/event_stream.h"
#include "tensors/tensor_stats.h"

namespace runboard::debugger {

struct Pill {
  // Nothing unless the tensor is a pill.
  [[nodiscard]] static std::optional<TensorStats> stats_in(const WatchKey& key, const Value& value);

  // The event that keeps it.
  [[nodiscard]] static std::string encode(const SentTensor& tensor, std::int64_t step);
  // Nothing unless the event is a sound pill.
  [[nodiscard]] static std::optional<Pill> decode(std::string_view event);

  void write(Json& json) const;

  double micros;
  std::int64_t step;
  std::string device;
  WatchKey key;
  TensorStats stats;
};

}  // namespace runboard::debugger
