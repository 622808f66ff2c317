// Where a Continue ends: after a number of runs, or at a tensor that meets a condition.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runboard/http.h"
#include "runboard/json.h"
#include "stream/watch_key.h"
#include "tensors/tensor_stats.h"

namespace runboard::debugger {

class Goal {
 public:
  // Throws BadRequest.
  explicit Goal(const Request& request);

  // Each says why the goal is reached, if it is.
  [[nodiscard]] std::optional<std::string> see_run_start();
  [[nodiscard]] std::optional<std::string> see_tensor(const WatchKey& key, const TensorStats& stats) const;

  // Whether each run gets a breakpoint on every tensor.
  [[nodiscard]] bool looks_everywhere() const { return looks_everywhere_; }

  void write(Json& json) const;

 private:
  struct Threshold {
    const char* noun;
    double (*measure)(const TensorStats&);
    bool is_above;
    double value;
  };

  [[nodiscard]] static Threshold parse_threshold(std::string_view until, const Request& request);
  [[nodiscard]] std::string description() const;

  std::optional<std::uint64_t> runs_;
  std::uint64_t runs_seen_ = 0;
  std::string only_key_;
  bool looks_everywhere_;
  bool seeks_nan_ = false;
  bool seeks_infinity_ = false;
  std::optional<Threshold> threshold_;
};

}  // namespace runboard::debugger
