// Keeps the points in memory within a budget. Those of a log file move to its segments as it is read. What has no
// segment, such as the merged lines of several ranks, overflows into files that have no name and end with the process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "host/store/segment.h"

namespace runboard::host::overflow {

// For the whole process. Until it is called, everything stays in memory.
void start(std::filesystem::path folder, std::uint64_t memory_bytes);

// Of the bytes that extents hold in memory.
void count(std::int64_t change);
[[nodiscard]] bool is_due();

// Returns where the bytes now lie, or nothing if the disk takes no more.
[[nodiscard]] std::optional<std::pair<SegmentRef, std::uint64_t>> write(std::string_view bytes);

}  // namespace runboard::host::overflow
