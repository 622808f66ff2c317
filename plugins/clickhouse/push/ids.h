// The hashes that name jobs, series and tensors, and that stand for a list's points. They are stored, so they never
// change.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "runboard/text.h"

namespace runboard::clickhouse {

class Hash {
 public:
  explicit Hash(std::uint64_t state = 0) : state_(state) {}

  Hash& add(std::uint64_t word) {
    state_ = (state_ + word + 1) * 0x9E3779B97F4A7C15;
    state_ ^= state_ >> 29U;
    return *this;
  }
  Hash& add(std::int64_t number) { return add(static_cast<std::uint64_t>(number)); }
  Hash& add(double number) { return add(std::bit_cast<std::uint64_t>(number)); }
  Hash& add(std::string_view text) { return add(stable_hash(text)); }

  [[nodiscard]] std::uint64_t state() const { return state_; }
  // It fits a signed number too, for the tools that have no other.
  [[nodiscard]] std::uint64_t id() const { return state_ >> 1U; }

 private:
  std::uint64_t state_;
};

}  // namespace runboard::clickhouse
