#include "formats/readers.h"

#include <utility>

#include "formats/signatures.h"

namespace runboard::profile {

Trace read_trace(const Path& path, Format format, const Progress& progress) {
  return with_real_size([&] {
    const File file(path, proof_of(format));
    TraceBuilder builder(format, path.text(), progress);
    if (format == Format::kChrome) read_chrome_trace(file, builder);
    if (format == Format::kLegacy) read_legacy_trace(file, builder);
    if (format == Format::kXSpace) read_xspace(file, builder);
    return std::move(builder).finish();
  });
}

}  // namespace runboard::profile
