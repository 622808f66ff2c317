// The figures of a health pill, which TensorFlow's DebugNumericSummary sends as a vector of doubles.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tensors/value.h"

namespace runboard::debugger {

class TensorStats {
 public:
  enum Item : std::uint8_t {
    kIsInitialized,
    kCount,
    kNan,
    kNegativeInfinity,
    kNegative,
    kZero,
    kPositive,
    kPositiveInfinity,
    kMin,  // This and the next three cover the finite values.
    kMax,
    kMean,
    kVariance,
    kDtype,
    kRank,
    kFirstSize,
  };

  // Of a whole tensor. Nothing unless its elements are real.
  [[nodiscard]] static std::optional<TensorStats> of(const Value& value);
  // Nothing unless the value is itself a pill.
  [[nodiscard]] static std::optional<TensorStats> sent_as(const Value& value);

  [[nodiscard]] double operator[](Item item) const { return items_[item]; }
  [[nodiscard]] const std::vector<double>& items() const { return items_; }
  [[nodiscard]] std::span<const double> shape() const { return std::span(items_).subspan(kFirstSize); }

  [[nodiscard]] bool has_nan() const { return items_[kNan] > 0; }
  [[nodiscard]] bool has_infinity() const { return items_[kNegativeInfinity] > 0 || items_[kPositiveInfinity] > 0; }
  [[nodiscard]] bool is_bad() const { return has_nan() || has_infinity(); }

 private:
  explicit TensorStats(std::vector<double> items) : items_(std::move(items)) {}

  std::vector<double> items_;
};

}  // namespace runboard::debugger
