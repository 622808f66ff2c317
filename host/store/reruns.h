// Which of a run's files begin the job anew. docs/attempts.md gives the rule in words.
#pragma once

#include <span>
#include <vector>

#include "host/store/file_contents.h"

namespace runboard::host {

// Cuts `files`, which are in the order of writing, into attempts. There is always at least one.
[[nodiscard]] std::vector<std::span<const FileRef>> split_into_attempts(std::span<const FileRef> files);

}  // namespace runboard::host
