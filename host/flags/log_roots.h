// From --logdir and --logdir_spec to the folders to read, and the names that their runs get.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/flags/settings.h"
#include "host/ingest/discovery.h"

namespace runboard::host {

// One folder adds nothing to its runs' names. Several are told apart by as few of their last components as will do.
[[nodiscard]] std::vector<LogRoot> roots_of_logdirs(std::span<const std::string> paths);

// "NAME:DIR,DIR,...", with runs named as TensorBoard names them.
[[nodiscard]] std::vector<LogRoot> roots_of_spec(std::string_view spec);

// The same specification with each of its paths resolved.
[[nodiscard]] std::string resolve_logdir_spec(std::string_view spec, const Origin& origin);

}  // namespace runboard::host
