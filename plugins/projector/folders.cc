#include "folders.h"

#include <algorithm>

#include "runboard/run_parent.h"

namespace runboard::projector {
namespace {

namespace fs = std::filesystem;

// Absolute, and with no slash at the end.
Path normal(const Path& folder) {
  if (folder.remote() != nullptr) return folder;
  return Path((fs::absolute(folder.text()) / "").lexically_normal().parent_path());
}

}  // namespace

std::map<std::string, Folder> find_folders(const Host& host) {
  const auto directories = host.log_directories();
  std::vector<fs::path> roots;
  for (const LogDirectory& root : directories) roots.emplace_back(normal(root.path).text());
  const auto snapshot = host.snapshot();
  std::map<Path, std::string> names;
  for (const Run& run : snapshot.runs()) {
    if (run.directory.empty()) continue;
    const auto path = normal(host.path(run.directory));
    names[path] = run.name;
    const bool is_from_keras = path.name() == kKerasFolder && std::ranges::count(roots, fs::path(path.text())) == 0;
    if (is_from_keras) names.emplace(path.parent(), parent_of(run.name).value_or("."));
  }
  for (const LogDirectory& root : directories)
    names.emplace(normal(root.path), root.prefix.empty() ? "." : root.prefix);

  std::map<std::string, Folder> folders;
  for (const auto& [path, name] : names) {
    const bool serves_config_above =
        names.contains(path.parent()) && path.name() == kKerasFolder && is_file(path.parent() / kConfigFile);
    if (!is_file(path / kConfigFile) && (serves_config_above || !is_file(path / kStateFile))) continue;
    // A run may be a link to a folder elsewhere.
    auto bounds = roots;
    bounds.emplace_back(path.text());
    folders.emplace(name, Folder(path, Confinement(host.flag(kAnyPath) ? std::vector<fs::path>() : std::move(bounds))));
  }
  return folders;
}

}  // namespace runboard::projector
