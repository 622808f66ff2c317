#include "host/platform/cgroup.h"

#include <algorithm>
#include <fstream>
#include <string>

#include "runboard/text.h"

namespace runboard::host {
namespace {

namespace fs = std::filesystem;

// The word at that place in the file. No limit is written as "max" or -1, and gives nothing.
std::optional<std::uint64_t> limit_in(const fs::path& path, int place = 0) {
  std::ifstream file(path);
  std::string word;
  for (int skipped = 0; skipped <= place; ++skipped) file >> word;
  return file ? parse_number<std::uint64_t>(word) : std::nullopt;
}

template <typename Number>
void lower(std::optional<Number>& limit, std::optional<Number> other) {
  if (other) limit = std::min(limit.value_or(*other), *other);
}

std::optional<double> cores_of(std::optional<std::uint64_t> quota, std::optional<std::uint64_t> period) {
  if (!quota || !period || *period == 0) return std::nullopt;
  return static_cast<double>(*quota) / static_cast<double>(*period);
}

void heed(CgroupLimits& limits, const fs::path& group) {
  lower(limits.cores, cores_of(limit_in(group / "cpu.max"), limit_in(group / "cpu.max", 1)));
  lower(limits.cores, cores_of(limit_in(group / "cpu.cfs_quota_us"), limit_in(group / "cpu.cfs_period_us")));
  lower(limits.memory_bytes, limit_in(group / "memory.max"));
  lower(limits.memory_bytes, limit_in(group / "memory.limit_in_bytes"));
  lower(limits.threads, limit_in(group / "pids.max"));
}

}  // namespace

// Each line is ID:CONTROLLERS:GROUP. Version 2 names no controllers. A container may have its own group mounted at the
// top, where the walk begins.
CgroupLimits CgroupLimits::read(const fs::path& root) {
  CgroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, group;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    const bool has_limits = controllers.empty() || controllers == "memory" || controllers == "pids" ||
                            std::ranges::count(split(controllers, ','), "cpu") != 0;
    if (!has_limits) continue;
    auto folder = root / "sys/fs/cgroup" / controllers;
    heed(limits, folder);
    for (const auto& name : fs::path(group).relative_path()) heed(limits, folder /= name);
  }
  return limits;
}

}  // namespace runboard::host
