// Numbers as a picture, with a colour each for NaN and the infinities.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace runboard::debugger {

struct Picture {
  // A PNG in base64. The lowest finite value is black and the highest white.
  [[nodiscard]] std::string encode() const;

  std::size_t height = 0;
  std::size_t width = 0;
  std::size_t channels = 1;  // Or 3, for red, green and blue.
  std::vector<float> values{};
};

}  // namespace runboard::debugger
