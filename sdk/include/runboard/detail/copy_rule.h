// When the points of a lesser format are copies of a better one's. docs/jobs.md gives the rule in words.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "runboard/text.h"

namespace runboard::detail {

// Event files hold floats, and some text formats round to four places.
[[nodiscard]] inline bool is_about_equal(double left, double right) {
  constexpr double kRelativeTolerance = 1e-3;
  constexpr double kAbsoluteTolerance = 1e-4;
  if (left == right || (std::isnan(left) && std::isnan(right))) return true;
  return std::abs(left - right) <=
         kAbsoluteTolerance + (kRelativeTolerance * std::min(std::abs(left), std::abs(right)));
}

// How a few scalars of a tag compare with those of another, at steps that both have.
struct Agreement {
  // `first` is the first of the values that are compared.
  void add(double value, double first, bool is_in_other) {
    if (is_in_other) {
      ++agreeing;
    } else {
      ++differing;
    }
    varies = varies || !is_about_equal(value, first);
  }

  [[nodiscard]] bool agrees() const { return agreeing > 0 && differing == 0; }
  [[nodiscard]] bool differs() const { return differing > agreeing; }

  // Whether two names are one quantity's, as "loss" and "ray/tune/loss" may be.
  [[nodiscard]] bool shows_a_copy(std::string_view tag, std::string_view other_tag) const {
    const auto last_word = [](std::string_view name) { return lower_case(name.substr(name.find_last_of("/_.") + 1)); };
    return agrees() && (last_word(tag) == last_word(other_tag) || (varies && agreeing > 2));
  }

  int agreeing = 0;
  int differing = 0;
  bool varies = false;
};

}  // namespace runboard::detail
