// The attempts of lost files that cannot find one by their points. See runboard_lost_file.
#pragma once

#include <span>
#include <vector>

#include "host/store/copies.h"

namespace runboard::host {

// Whether it is a lost file that names its attempt.
[[nodiscard]] bool is_pinned(const FileRef& file);

// Adds those of `files` that are pinned. `attempts` has all others, and is not empty.
void add_pinned_files(std::vector<AttemptFiles>& attempts, std::span<const FileRef> files);

}  // namespace runboard::host
