// A classifier with one hidden layer, and its task: telling three spiral arms apart.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>
#include <span>
#include <vector>

namespace demo {

inline constexpr std::size_t kClasses = 3;
inline constexpr std::array<const char*, kClasses> kClassNames{"first", "second", "third"};

using Odds = std::array<double, kClasses>;

struct Example {
  static Example draw(std::mt19937& random) {
    const auto label = std::uniform_int_distribution<std::size_t>(0, kClasses - 1)(random);
    const double radius = std::uniform_real_distribution(0.1, 1.0)(random);
    const double turn =
        (static_cast<double>(label) / kClasses) + (0.7 * radius) + std::normal_distribution(0.0, 0.06)(random);
    return {radius * std::cos(2 * std::numbers::pi * turn), radius * std::sin(2 * std::numbers::pi * turn), label};
  }

  double x;
  double y;
  std::size_t label;
};

struct Network {
  Network(std::size_t width, std::mt19937& random) : hidden(3 * width), output(kClasses * width) {
    std::ranges::generate(hidden, [&] { return std::normal_distribution(0.0, 0.8)(random); });
    std::ranges::generate(output, [&] { return std::normal_distribution(0.0, 0.1)(random); });
  }

  [[nodiscard]] std::vector<double> features(double x, double y) const {
    std::vector<double> units(hidden.size() / 3);
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
      units[unit] = std::max((hidden[3 * unit] * x) + (hidden[(3 * unit) + 1] * y) + hidden[(3 * unit) + 2], 0.0);
    }
    return units;
  }

  // The textbook softmax, which overflows if training diverges.
  [[nodiscard]] Odds predict(std::span<const double> units) const {
    Odds odds{};
    for (std::size_t at = 0; at < output.size(); ++at) odds.at(at % kClasses) += output[at] * units[at / kClasses];
    double total = 0;
    for (double& each : odds) total += each = std::exp(each);
    for (double& each : odds) each /= total;
    return odds;
  }

  // One step of gradient descent. Returns the batch's cross-entropy.
  double learn(std::span<const Example> batch, double rate) {
    const Network before = *this;
    const double share = rate / static_cast<double>(batch.size());
    double loss = 0;
    for (const auto& [x, y, label] : batch) {
      const auto units = before.features(x, y);
      auto errors = before.predict(units);
      loss -= std::log(errors.at(label));
      errors.at(label) -= 1;
      for (std::size_t at = 0; at < output.size(); ++at) {
        const auto unit = at / kClasses;
        const double push = share * errors.at(at % kClasses);
        output[at] -= push * units[unit];
        if (units[unit] <= 0) continue;
        hidden[3 * unit] -= push * before.output[at] * x;
        hidden[(3 * unit) + 1] -= push * before.output[at] * y;
        hidden[(3 * unit) + 2] -= push * before.output[at];
      }
    }
    return loss / static_cast<double>(batch.size());
  }

  std::vector<double> hidden;  // For each unit: two weights and a bias.
  std::vector<double> output;  // For each unit: a weight for each class.
};

}  // namespace demo
