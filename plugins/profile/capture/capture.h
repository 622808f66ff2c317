// One capture: asks every worker's ProfilerService at once, and saves what comes back.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "capture/calls.h"
#include "capture/options.h"

namespace runboard::profile {

struct Captured {
  std::filesystem::path folder;
  std::size_t worker_count = 0;         // Those that gave a profile.
  std::vector<std::string> warnings{};  // Whole sentences, on the other workers and on what was not saved.
};

// Blocks for the delay and the duration. If no worker gives a profile it throws HttpError, and leaves nothing behind.
[[nodiscard]] Captured capture(const CaptureOptions& options, const std::filesystem::path& logdir,
                               const CheckWanted& check_wanted);

}  // namespace runboard::profile
