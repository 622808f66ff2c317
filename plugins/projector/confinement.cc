#include "confinement.h"

#include <algorithm>

#include "runboard/http.h"
#include "runboard/text.h"

namespace runboard::projector {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& path, const fs::path& folder) {
  std::error_code absent;
  const auto real = fs::canonical(folder, absent);
  return !absent && std::ranges::mismatch(real, path).in1 == real.end();
}

}  // namespace

Path resolve(const Path& folder, const std::string& written) {
  if (folder.remote() == nullptr) return Path(fs::path(folder.text()) / written);
  if (is_url(written) || written.starts_with('/')) return folder.beside(written);
  Path path = folder;
  for (const auto part : split(written, '/')) {
    if (part != ".") path = part == ".." ? path.parent() : path / part;
  }
  return path;
}

Path Confinement::locate(const Path& folder, const std::string& written) const {
  std::error_code unknown;
  const auto is_allowed = [&](const Path& path) {
    if (bounds_.empty() || path.remote() != nullptr) return true;
    const auto real = fs::weakly_canonical(path.text(), unknown);
    return std::ranges::any_of(bounds_, [&](const fs::path& bound) { return is_within(real, bound); });
  };
  Path path = resolve(folder, written);
  if (is_allowed(path) && is_file(path)) return path;
  // Windows joins with backslashes, which here may also be part of a name.
  path = resolve(folder, replace_all(written, "\\", "/"));
  if (is_allowed(path) && is_file(path)) return path;
  // Programs write paths from their own working directory, and logs get moved. The file then lies beside the config.
  Path beside = folder / path.name();
  if (!is_file(path) && is_allowed(beside) && is_file(beside)) return beside;
  if (is_allowed(path)) throw NotFound("there is no file " + path.text());
  throw HttpError(403,
                  path.text() + " is outside the log directory. Move it in, or start runboard with --" + kAnyPath.name);
}

}  // namespace runboard::projector
