// The limits that the host puts on its input, but for that on a record, which is the SDK's. docs/limits.md lists them
// for users.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace runboard::host {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;

// ---- Logs
inline constexpr std::size_t kMaxListedDamage = 100;       // For each run. More is counted, but not listed.
inline constexpr std::size_t kMaxWatchedFolders = 8192;    // inotify's budget is shared with the user's other programs.
inline constexpr std::size_t kMaxListedProblems = 100;     // Unreadable files and folders.
inline constexpr std::size_t kMaxRemoteFiles = 5'000'000;  // Below one URL.
inline constexpr double kMaxWallTime = 253'402'300'800;    // The year 10000. A later one is kept, but is no date.
// Starts, and likewise rollbacks, that abandon other tags' points. Beyond that, each tag goes by its own steps.
inline constexpr std::size_t kMaxResumesInFile = 10'000;
inline constexpr std::size_t kMaxTensorRank = 254;
// A tensor may give one element and a shape to fill with it, so its size on disk is no bound.
inline constexpr std::size_t kMaxFilledTensorBytes = 64 * kMiB;

// ---- Logs that a plugin reads
inline constexpr std::uint64_t kMaxChunkBytes = 256 * kMiB;  // A line, a record, or a file that is parsed whole.
inline constexpr std::size_t kMaxSeriesInFile = 1'000'000;
inline constexpr std::size_t kMaxAttributes = 10'000;  // Of one run in one file.
inline constexpr std::size_t kMaxAttributeBytes = 64 * kKiB;

// ---- Requests
inline constexpr std::uint32_t kMaxHeaderBytes = 64 * kKiB;
inline constexpr std::size_t kMaxAnswerHeaderBytes = 32 * kKiB;
inline constexpr std::uint64_t kMaxBodyBytes = 64 * kMiB;
inline constexpr std::size_t kMaxUnstreamedBytes = 256 * kKiB;      // A longer stream has no ETag and takes no Range.
inline constexpr std::uint64_t kMaxWaitingAnswerBytes = 64 * kMiB;  // Of whole answers. Further ones wait on disk.
inline constexpr std::size_t kMaxParams = 200'000;
inline constexpr std::size_t kMaxConnections = 10'000;  // Or half of the open files allowed. Further ones wait.
inline constexpr std::size_t kMaxHandlerThreads = 1024;
inline constexpr std::chrono::seconds kRequestTimeout{60};  // To send a request, or to begin the next one.
inline constexpr std::chrono::seconds kStallTimeout{60};    // Without the client taking any of an answer.
inline constexpr std::size_t kMaxTokenBytes = 1024;

// ---- Plugins
inline constexpr std::size_t kMaxRunningCalls = 64;       // Of one plugin's handlers, and again of its callbacks.
inline constexpr std::size_t kMaxRunningStreams = 8;      // Of one plugin's long answers, those making a part just now.
inline constexpr std::size_t kMaxWaitingRequests = 1000;  // For one plugin.
inline constexpr std::chrono::milliseconds kActivityTimeout{250};  // For is_active(). Then its last answer counts.
inline constexpr std::chrono::seconds kCallbackHoldTime{2};        // How long callbacks wait for create() to end.
inline constexpr std::uint64_t kMaxModuleBytes = 1024 * kMiB;
inline constexpr std::chrono::seconds kModuleLoadTimeout{5};
inline constexpr std::size_t kMaxNameLength = 64;           // Of a plugin or a flag.
inline constexpr std::size_t kMaxDescriptorItems = 10'000;  // Flags, routes or assets of one plugin.

// ---- Flags
inline constexpr std::uint64_t kMaxFlagsFileBytes = 1 * kMiB;
inline constexpr std::size_t kMaxFlagsFiles = 256;

}  // namespace runboard::host
