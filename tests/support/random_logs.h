// Event files with any mix of steps, Starts, settings and clocks.
#pragma once

#include <random>

#include "tests/support/written_file.h"

namespace runboard::testing {

[[nodiscard]] inline int random_below(std::mt19937_64& random, int limit) {
  return static_cast<int>(random() % static_cast<unsigned>(limit));
}

// Goes on from `step`, or back from it, and returns the step that it has reached.
inline int log_random_stretch(WrittenFile& file, std::mt19937_64& random, int step, int scale) {
  const auto below = [&](int limit) { return random_below(random, limit); };
  step = std::array{step, step, 0, below(step + 1), step - below(4)}.at(static_cast<std::size_t>(below(5)));
  if (below(5) == 0) file.start(step + below(2));
  if (below(9) == 0) file.wait(-below(4 * scale));
  const int stride = std::array{1, 1, 1, 0, 3, -1}.at(static_cast<std::size_t>(below(6)));
  for (int left = 1 + below(scale); left > 0; --left, step = std::max(0, step + stride)) {
    file.log("loss", {step});
    if (step % 5 == 0) file.log("valid", {step});
    if (step % 4 == 3) file.log("by_epoch", {step / 4});
    if (below(3 * scale) == 0) file.log("loss", {below(step + 1)});
  }
  return step;
}

// `scale` is about the length of a stretch of steps.
[[nodiscard]] inline WrittenFiles random_files(std::mt19937_64& random, int scale) {
  const auto below = [&](int limit) { return random_below(random, limit); };
  WrittenFiles files;
  int opened = 0;
  int step = 0;
  for (int count = 1 + below(5); count > 0; --count) {
    opened += below(3) == 0 ? below(scale) - below(2 * scale) : 8 * scale;
    WrittenFile& file = files.emplace_back(opened, "node" + std::to_string(count), below(8) == 0 ? 1000 : 1);
    if (below(4) == 0) file.hparams({{"lr", below(2)}});
    for (int part = below(5); part > 0; --part) step = log_random_stretch(file, random, step, scale);
  }
  return files;
}

}  // namespace runboard::testing
