// Records of event files, encoded by protobuf's own serialiser.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runboard::testing {

inline constexpr double kEpoch = 1.7e9;
inline constexpr const char* kEventFile = "events.out.tfevents.1700000000.test";

// The bytes of an event given in protobuf's text format, and its record.
[[nodiscard]] std::string event(const std::string& text);
[[nodiscard]] std::string record(const std::string& text);

// As PyTorch writes a scalar.
[[nodiscard]] std::string scalar(std::string_view tag, std::int64_t step, float value, double wall_time);

// One record of "loss" for each step from `first` up to `last`. Its value is step + offset, and so is its wall time
// after kEpoch.
[[nodiscard]] std::string losses(std::int64_t first, std::int64_t last, double offset = 0);

[[nodiscard]] std::string session_start(std::int64_t step);

[[nodiscard]] std::vector<std::int64_t> steps_from(std::int64_t first, std::int64_t last);

}  // namespace runboard::testing
