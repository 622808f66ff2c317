#include "config_paths.h"

#include <filesystem>

#include "runboard/http.h"
#include "runboard/text.h"

namespace runboard::projector {

namespace fs = std::filesystem;

Path resolve(const Path& folder, const std::string& written) {
  if (folder.remote() == nullptr) return folder.beside(fs::path(folder.text()) / written);
  if (is_url(written) || written.starts_with('/')) return folder.beside(written);
  Path path = folder;
  for (const auto part : split(written, '/')) {
    if (part != ".") path = part == ".." ? path.parent() : path / part;
  }
  return path;
}

Path locate(const Path& folder, const std::string& written) {
  const auto is_allowed = [](const Path& path) {
    std::error_code unknown;
    return path.remote() != nullptr ||
           path.confinement().allows(path.text(), fs::weakly_canonical(path.text(), unknown));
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
