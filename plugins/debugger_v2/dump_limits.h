// The plugin's limits, which docs/limits.md lists.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace runboard::debugger_v2 {

inline constexpr std::size_t kMaxFileSets = 4096;  // Of one program.
inline constexpr std::size_t kKeptIndexes = 8;     // Besides the default dump's, and those that requests are using.
inline constexpr std::chrono::seconds kMaxWaitForIndex{60};

inline constexpr std::size_t kMaxSteps = std::numeric_limits<std::uint32_t>::max();  // In one timeline.
inline constexpr std::int64_t kMaxOutputs = 1'000'000;                               // Of one op.
inline constexpr std::size_t kMaxGraphDepth = 256;
inline constexpr std::size_t kMaxRank = 254;

inline constexpr std::size_t kMaxListedAlerts = 1000;  // In TensorBoard's route. The page has them all.
inline constexpr std::size_t kMaxListedDamage = 20;    // Of one file.
inline constexpr std::size_t kMaxListedTensors = 200;  // Inputs, outputs or consumers of one step.
inline constexpr std::size_t kMaxListedValues = 12;    // Of a whole tensor.
inline constexpr std::size_t kMaxRows = 1000;          // In one request of the page.

// Of an answer of `op_info`. Past the first, neighbours are only named.
inline constexpr std::size_t kDetailedOpInfoBytes = std::size_t{16} << 20U;
inline constexpr std::size_t kMaxOpInfoBytes = std::size_t{64} << 20U;

}  // namespace runboard::debugger_v2
