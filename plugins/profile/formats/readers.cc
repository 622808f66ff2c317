#include "formats/readers.h"

#include <utility>

namespace runboard::profile {

Trace read_trace(const Path& path, Format format, Progress progress) {
  const File file(path);
  TraceBuilder builder(format, path.text(), std::move(progress));
  if (format == Format::kChrome) read_chrome_trace(file, builder);
  if (format == Format::kLegacy) read_legacy_trace(file, builder);
  if (format == Format::kXSpace) read_xspace(file, builder);
  return std::move(builder).finish();
}

}  // namespace runboard::profile
