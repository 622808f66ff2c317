// Tells a profile from other files. Each function is a File::Proof.
#pragma once

#include "runboard/file.h"
#include "trace/trace.h"

namespace runboard::profile {

// By its first bytes, gzipped or not.
[[nodiscard]] bool is_chrome_trace(const File& file);
[[nodiscard]] bool is_xspace(const File& file);
// TensorFlow 1's files have no signature, so this goes by the folder in which the file really lies.
[[nodiscard]] bool is_in_session(const File& file);

[[nodiscard]] File::Proof proof_of(Format format);

}  // namespace runboard::profile
