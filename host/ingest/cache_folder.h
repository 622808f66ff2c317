// The cache's files: checksummed, private to the user, replaced whole, and together within a size.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "host/base/archive.h"

namespace runboard::host {

// Gives `read` the entry for an event file. Throws std::runtime_error if there is none, or it is not to be trusted.
bool read_cache_entry(const std::filesystem::path& folder, const std::string& path,
                      const std::function<bool(ArchiveReader&)>& read);

// `before_part(bytes so far)` may throw to give up. Throws std::runtime_error, and then leaves the old entry as it was.
void write_cache_entry(const std::filesystem::path& folder, const std::string& path,
                       const std::function<void(ArchiveWriter&)>& write,
                       const std::function<void(std::uint64_t)>& before_part);

// Removes the entries that were used longest ago, and what killed servers left. It touches no other files.
void prune_cache(const std::filesystem::path& folder, std::uint64_t max_bytes);

}  // namespace runboard::host
