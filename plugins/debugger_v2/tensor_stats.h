// What a dump tells of one tensor, whatever its mode. Every function throws BadRecord or wire::Malformed.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "debug_event.h"
#include "runboard/json.h"

namespace runboard::debugger_v2 {

// Counts are doubles, as they are in a dump.
struct NonFinite {
  double negative_infinity = 0;
  double positive_infinity = 0;
  double nan = 0;
};

struct Signs {
  double negative = 0;
  double zero = 0;
  double positive = 0;
};

// Of the finite elements.
struct Statistics {
  double min = 0;
  double max = 0;
  double mean = 0;
  double variance = 0;
};

// Each part is there only if the mode records it.
struct TensorStats {
  [[nodiscard]] bool is_alert() const { return is_finite == false; }

  std::optional<bool> is_finite;
  std::optional<double> dtype;
  std::optional<double> rank;
  std::optional<double> size;
  std::optional<std::vector<double>> shape;  // The last dimensions, if there are fewer than `rank`.
  std::optional<NonFinite> non_finite;
  std::optional<Signs> signs;
  std::optional<Statistics> statistics;
  std::vector<double> first_values;
};

// `tensor` is a TensorProto: a summary of the real tensor, or with Mode::kFullTensor the tensor itself.
[[nodiscard]] TensorStats stats_of(Mode mode, std::string_view tensor);

// The summary as it was written, if the mode has one and TensorFlow could make it.
[[nodiscard]] std::optional<std::vector<double>> summary_of(Mode mode, std::string_view tensor);

// An object with only the parts that are known, under the names that the kit's pill reads.
void write_stats(Json& json, const TensorStats& stats);

}  // namespace runboard::debugger_v2
