#include "host/modules/module_loader.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "host/base/limits.h"
#include "host/base/log.h"
#include "host/modules/elf_check.h"
#include "host/modules/library.h"
#include "host/modules/refusal.h"
#include "host/modules/trial.h"
#include "host/modules/trust.h"
#include "host/platform/memory_file.h"

namespace runboard::host {
namespace {

// `cp` over a library that is mapped crashes the process. Nothing can write to this copy.
Descriptor sealed_copy(const File& file, const std::string& name) {
  Descriptor copy = make_memory_file(name.substr(0, kMaxNameLength));
  const FileStamp before = file.stamp();
  for (std::uint64_t offset = 0; offset < before.size; offset += kMiB) {
    write_all(copy, "its copy in memory", file.read(offset, kMiB));
  }
  if (file.stamp() != before) throw Refusal("it is still being written; it is tried again once it is whole");
  seal(copy);
  return copy;
}

}  // namespace

const runboard_plugin* ModuleLoader::load(const ModuleFile& module, const std::stop_token& stop) {
  const File file(module.path);
  if (!S_ISREG(file.status().st_mode)) throw Refusal("it is not a regular file");
  check_nobody_else_can_write(file, module.path);
  if (file.stamp().size > kMaxModuleBytes) {
    throw Refusal(fmt::format("it is over the limit of {} MiB; strip it, or move code into a library of its own",
                              kMaxModuleBytes / kMiB));
  }
  check_elf(file);
  // A trial and a copy would slow every start, and only an upgrade replaces these, which it does by renaming.
  return module.is_bundled ? load_for_good(module.path) : load_drop_in(file, module.path, stop);
}

const runboard_plugin* ModuleLoader::load_drop_in(const File& file, const std::string& path,
                                                  const std::stop_token& stop) {
  Descriptor copy = sealed_copy(file, std::filesystem::path(path).filename());
  try {
    try_in_child(loaded_paths_, copy.path(), stop);
  } catch (const MissingLibrary&) {
    // A copy has no folder, so it cannot find a library that lies beside the original.
    try_in_child(loaded_paths_, path, stop);
    log_warning(
        fmt::format("{} needs libraries from its own folder, so it is loaded in place: while runboard runs, "
                    "replace it with mv or install, never with cp",
                    path));
    return load_for_good(path);
  }
  return load_for_good(copies_.emplace_back(std::move(copy)).path());
}

const runboard_plugin* ModuleLoader::load_for_good(const std::string& path) {
  if (std::ranges::count(loaded_paths_, path) != 0) {
    throw Refusal("an earlier file of this name was loaded in place, and cannot be unloaded; restart runboard");
  }
  const runboard_plugin* plugin = load_library(path);
  loaded_paths_.push_back(path);
  return plugin;
}

}  // namespace runboard::host
