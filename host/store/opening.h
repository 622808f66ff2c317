// How a stretch of entries begins, which tells a job that went back from one that logged a stray step.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "host/store/column.h"

namespace runboard::host {

// Steps may be further apart than an int64 holds.
[[nodiscard]] constexpr double steps_between(std::int64_t from, std::int64_t to) {
  return static_cast<double>(to) - static_cast<double>(from);
}

// The first different steps of a stretch, which must not be empty or descend.
class Opening {
 public:
  static constexpr std::size_t kMostSteps = 10;

  explicit Opening(const Column& stretch);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::int64_t operator[](std::size_t index) const { return steps_[index]; }

  // The usual distance between them, or 0 if there is only one.
  [[nodiscard]] double pace() const;
  [[nodiscard]] bool is_evenly_spaced() const;

  // Whether the first stands far before the others, as when a resumed job validates before its step is restored.
  [[nodiscard]] bool begins_with_stray() const;
  [[nodiscard]] Opening without_first() const;

 private:
  std::array<std::int64_t, kMostSteps> steps_{};
  std::size_t size_ = 0;
};

// Whether the stretch logs a few steps below `top`, and then leaps to where a line that ends there would go on.
[[nodiscard]] bool leaps_past(const Column& stretch, std::int64_t top, double pace);

// The step from which the stretch does again what a line up to `top` has done, if it does.
[[nodiscard]] std::optional<std::int64_t> redone_from(const Column& stretch, std::int64_t top);

}  // namespace runboard::host
