// The limits on profile files. docs/limits.md lists them for users.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace runboard::profile {

inline constexpr std::size_t kMaxJsonDepth = 100;
inline constexpr std::size_t kMaxValueBytes = std::size_t{256} << 20U;   // An event, or a field beside traceEvents.
inline constexpr std::size_t kMaxRepairedBytes = std::size_t{1} << 20U;  // Of an event that is not valid JSON.
inline constexpr std::uint64_t kMaxDamagedPlaces = 1000;
// Real traces inflate 10 to 50 times, and a bomb a thousand times.
inline constexpr std::uint64_t kMaxInflation = 250;
inline constexpr std::uint64_t kFreelyInflatedBytes = std::uint64_t{64} << 20U;

[[nodiscard]] inline std::string value_too_large() {
  return "one value has more than " + std::to_string(kMaxValueBytes >> 20U) + " MiB, which is the limit";
}

}  // namespace runboard::profile
