// What a container or a batch scheduler allows this process, under either version of cgroups.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace runboard::host {

// Each is the lowest of the process's group and those above it.
struct CgroupLimits {
  // `root` holds proc/ and sys/.
  static CgroupLimits read(const std::filesystem::path& root = "/");

  std::optional<double> cores;
  std::optional<std::uint64_t> memory_bytes;
  std::optional<std::uint64_t> threads;
};

}  // namespace runboard::host
