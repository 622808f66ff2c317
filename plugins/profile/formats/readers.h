// Reading a profile of any format. Memory follows what is kept, and not the size of the file.
#pragma once

#include "runboard/file.h"
#include "trace/builder.h"
#include "trace/trace.h"

namespace runboard::profile {

// Damage gives a Trace that says so, and has all that was readable. Throws std::system_error if the file cannot be
// read.
[[nodiscard]] Trace read_trace(const Path& path, Format format, const Progress& progress);

void read_chrome_trace(const File& file, TraceBuilder& builder);
void read_legacy_trace(const File& file, TraceBuilder& builder);
void read_xspace(const File& file, TraceBuilder& builder);

}  // namespace runboard::profile
