#include "folders.h"

#include <algorithm>

#include "runboard/run_parent.h"

namespace runboard::projector {
namespace {

namespace fs = std::filesystem;

// Absolute, and with no slash at the end.
Path normal(const Path& folder) {
  if (folder.remote() != nullptr) return folder;
  return folder.beside((fs::absolute(folder.text()) / "").lexically_normal().parent_path());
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
    const bool is_unconfined = host.flag(kAnyPath) && path.remote() == nullptr;
    folders.emplace(name, Folder(is_unconfined ? Path(path.text()) : path.as_only_run()));
  }
  return folders;
}

}  // namespace runboard::projector
