// Every limit that the debugger puts on programs and browsers. docs/limits.md lists them for users.
#pragma once

#include <cstddef>

namespace runboard::debugger {

inline constexpr std::size_t kMiB = std::size_t{1} << 20U;

// ---- Streams
inline constexpr std::size_t kMaxOpenCalls = 512;
inline constexpr std::size_t kMaxMessageBytes = 256 * kMiB;      // Tracebacks and source files are not chunked.
inline constexpr std::size_t kMaxNameBytes = 4096;               // Of a watch key or a device.
inline constexpr std::size_t kMaxChunks = 65'536;                // Of one graph or tensor.
inline constexpr std::size_t kMaxUnfinishedItems = 1024;         // Graphs and tensors that lack chunks, in one stream.
inline constexpr std::size_t kMaxUnfinishedBytes = 4096 * kMiB;  // In all streams.
inline constexpr std::size_t kMaxTensorBytes = 2048 * kMiB;
inline constexpr std::size_t kMaxTensorRank = 254;
inline constexpr std::size_t kMaxListedErrors = 20;

// ---- Interactive
inline constexpr std::size_t kWatchBytes = 10'000'000;  // Of one watch key's history.
inline constexpr std::size_t kMaxWatchKeys = 200'000;   // With values, and also with gates.
inline constexpr std::size_t kMaxMessageLogBytes = 64 * kMiB;
inline constexpr std::size_t kMaxRunKeys = 1000;
inline constexpr std::size_t kMaxDevices = 1024;            // Of one run key.
inline constexpr std::size_t kMaxGraphBytes = 1024 * kMiB;  // Of all run keys, and again of those that await their key.
inline constexpr std::size_t kMaxSourceBytes = 256 * kMiB;
inline constexpr std::size_t kMaxAnsweredElements = 16 * kMiB;  // In lists or pixels.
inline constexpr std::size_t kMaxListedPills = 1000;            // The latest of one watch key.

// ---- Health pills
inline constexpr std::size_t kMaxAlertTensors = 100;
inline constexpr std::size_t kMaxAlertBackupBytes = 16 * kMiB;
inline constexpr std::size_t kMaxPillBins = 2000;

}  // namespace runboard::debugger
