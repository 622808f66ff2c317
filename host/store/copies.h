// A job may log its points in several formats. The best format's count, and the others add only what that lacks.
// docs/jobs.md gives the rule in words.
#pragma once

#include <span>
#include <vector>

#include "host/store/file_contents.h"

namespace runboard::host {

using AttemptFiles = std::vector<FileRef>;  // In the order of writing.

// Adds one attempt as a lesser format has it: to the attempt that it copies, or as one of its own. Of a copy, the
// files that are added have no samples, and so no say in where the job was resumed.
void add_lesser_format(std::vector<AttemptFiles>& attempts, std::span<const FileRef> files);

// Adds a file that holds only what the better formats lack. It goes before the others of its format, which may have
// written it over. Lesser formats lose their copies of its points.
void insert_supplement(AttemptFiles& attempt, const FileContents& file);

}  // namespace runboard::host
