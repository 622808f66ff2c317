// Joins the tracks of an attempt's files into series.
#pragma once

#include <memory>
#include <span>

#include "host/store/run.h"

namespace runboard::host {

// TensorFlow 1 names a tag's plugin only once, even if it goes on in another file.
[[nodiscard]] Labels find_labels(std::span<const FileRef> files);

// `previous` is null, or had the same labels and no more files. Returns that itself if nothing has changed, and
// otherwise notes what has in `draft`, whose labels it uses.
[[nodiscard]] std::shared_ptr<const StoredAttempt> assemble_attempt(
    std::span<const FileRef> files, const std::shared_ptr<const StoredAttempt>& previous, RunDraft& draft);

}  // namespace runboard::host
