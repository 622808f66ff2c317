// The operators and functions of formulas.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "formula.h"

namespace runboard::derive {

using Arguments = std::span<const double>;
using Result = std::optional<double>;

template <auto kCompute>
Result plain(Arguments x, const Moment& /*moment*/, Memory& /*memory*/) {
  return kCompute(x);
}

template <auto kCombine>
Result running(Arguments x, const Moment& /*moment*/, Memory& memory) {
  memory.value = memory.value ? kCombine(*memory.value, x[0]) : x[0];
  return memory.value;
}

inline Result delta(Arguments x, const Moment& /*moment*/, Memory& memory) {
  const auto before = std::exchange(memory.value, x[0]);
  return before ? Result(x[0] - *before) : std::nullopt;
}

// Points that share a time count towards the next that has a later one.
inline Result rate(Arguments x, const Moment& moment, Memory& memory) {
  if (std::isnan(moment.seconds) || (memory.value && moment.seconds == memory.extra)) return std::nullopt;
  const auto before = std::exchange(memory, {.value = x[0], .extra = moment.seconds});
  if (!before.value || moment.seconds < before.extra) return std::nullopt;
  return (x[0] - *before.value) / (moment.seconds - before.extra);
}

// As the page smooths.
inline Result ema(Arguments x, const Moment& /*moment*/, Memory& memory) {
  if (!std::isfinite(x[0])) return x[0];
  const double sum = (memory.value.value_or(0) * x[1]) + (x[0] * (1 - x[1]));
  memory = {.value = sum, .extra = (memory.extra * x[1]) + (1 - x[1])};
  return sum / memory.extra;
}

inline Result step_of(Arguments /*x*/, const Moment& moment, Memory& /*memory*/) { return moment.step; }

inline Result seconds_of(Arguments /*x*/, const Moment& moment, Memory& /*memory*/) {
  return std::isnan(moment.seconds) ? std::nullopt : Result(moment.seconds);
}

inline constexpr std::array<Function, 23> kFunctions{{
    {"+", 2, plain<[](Arguments x) { return x[0] + x[1]; }>},
    {"-", 2, plain<[](Arguments x) { return x[0] - x[1]; }>},
    {"*", 2, plain<[](Arguments x) { return x[0] * x[1]; }>},
    {"/", 2, plain<[](Arguments x) { return x[0] / x[1]; }>},
    {"^", 2, plain<[](Arguments x) { return std::pow(x[0], x[1]); }>},
    {"-", 1, plain<[](Arguments x) { return -x[0]; }>},
    {"step", 0, step_of},
    {"time", 0, seconds_of},
    {"abs", 1, plain<[](Arguments x) { return std::abs(x[0]); }>},
    {"exp", 1, plain<[](Arguments x) { return std::exp(x[0]); }>},
    {"log", 1, plain<[](Arguments x) { return std::log(x[0]); }>},
    {"log2", 1, plain<[](Arguments x) { return std::log2(x[0]); }>},
    {"log10", 1, plain<[](Arguments x) { return std::log10(x[0]); }>},
    {"sqrt", 1, plain<[](Arguments x) { return std::sqrt(x[0]); }>},
    {"floor", 1, plain<[](Arguments x) { return std::floor(x[0]); }>},
    {"min", 2, plain<[](Arguments x) { return std::isnan(x[1]) ? x[1] : std::min(x[0], x[1]); }>},
    {"max", 2, plain<[](Arguments x) { return std::isnan(x[1]) ? x[1] : std::max(x[0], x[1]); }>},
    {"delta", 1, delta},
    {"rate", 1, rate},
    {"ema", 2, ema},
    {"cumsum", 1, running<[](double all, double next) { return all + next; }>},
    {"cummin", 1, running<[](double all, double next) { return std::fmin(all, next); }>},
    {"cummax", 1, running<[](double all, double next) { return std::fmax(all, next); }>},
}};

}  // namespace runboard::derive
