#include "host/modules/registry.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/environment.h"
#include "host/base/log.h"
#include "host/base/startup_error.h"
#include "host/modules/library.h"

namespace runboard::host {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> modules_in(const fs::path& directory) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(directory, error)) {
    if (entry.path().extension() == ".so") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

void refuse(Module& module, std::string reason) {
  module.state = ModuleState::kRefused;
  module.reason = std::move(reason);
  log_warning(module.refusal());
}

}  // namespace

Registry::Registry(const FlagValues& host_values) {
  auto directories = host_values.list("plugin_dir");
  directories.push_back(installation_prefix() / "lib/runboard/plugins");
  for (const auto& directory : directories) {
    for (auto& path : modules_in(directory)) {
      auto module = std::make_shared<Module>(Module{.path = std::move(path)});
      try {
        module->descriptor = read_descriptor(load_library(module->path));
        admit(*module);
      } catch (const Refusal& refusal) {
        refuse(*module, refusal.what());
      }
      modules_.push_back(std::move(module));
    }
  }
}

void Registry::admit(Module& module) const {
  if (const auto first = find(module.name()); first && first->state == ModuleState::kLoaded) {
    module.state = ModuleState::kShadowed;
    module.reason = fmt::format("{} has the same name, and comes first", first->path.string());
    return log_note(fmt::format("{} is not used: {}", module.path.string(), module.reason));
  }
  for (const auto& [owner, taken] : flag_groups()) {
    for (const FlagSpec& flag : module.descriptor->flags) {
      if (std::ranges::count(taken, flag.name, &FlagSpec::name) == 0) continue;
      throw Refusal(fmt::format("its flag --{} is taken ({})", flag.name, owner));
    }
  }
}

std::vector<FlagGroup> Registry::flag_groups() const {
  std::vector<FlagGroup> groups{{.title = "Flags of runboard", .flags = host_flags()}};
  for (const auto& module : modules_) {
    if (module->state != ModuleState::kLoaded) continue;
    groups.push_back({.title = "Flags of the plugin " + module->name(), .flags = module->descriptor->flags});
  }
  return groups;
}

void Registry::check_names(std::span<const Setting> settings) const {
  std::vector<FlagSpec> known;
  for (const auto& group : flag_groups()) known.insert(known.end(), group.flags.begin(), group.flags.end());
  std::vector<std::string> names(known.size());
  std::ranges::transform(known, names.begin(), &FlagSpec::name);
  for (const Setting& setting : settings) {
    if (std::ranges::any_of(known, [&](const FlagSpec& flag) { return flag.is_named(setting.name); })) continue;
    const auto nearest = nearest_name(setting.name, names);
    throw StartupError(ExitCode::kUnreadableFlag,
                       fmt::format("{}unknown flag --{}; {}", setting.origin.heading(), setting.name,
                                   nearest ? fmt::format("did you mean --{}?", *nearest) : "--help lists them all"));
  }
}

void Registry::start(std::span<const Setting> settings, Services services) {
  for (const auto& module : modules_) {
    if (module->state != ModuleState::kLoaded) continue;
    const FlagValues flags(module->descriptor->flags, settings);
    auto& plugin = *plugins_.emplace_back(std::make_unique<RunningPlugin>(*module->descriptor, flags, services));
    try {
      plugin.create();
      module->plugin = &plugin;
      module->state = ModuleState::kRunning;
    } catch (const CreateError& error) {
      if (error.status == RUNBOARD_INVALID) {
        throw StartupError(ExitCode::kUnusableFlags, fmt::format("{}: {}", module->name(), error.what()));
      }
      module->state = ModuleState::kDeclined;
      module->reason = error.what();
      if (error.status != RUNBOARD_DECLINED) refuse(*module, fmt::format("it failed to start: {}", error.what()));
    }
  }
  if (plugins_.empty()) log_warning("no plugins are loaded, so the page has no dashboards; see --plugin_dir");
}

void Registry::stop() {
  for (const auto& plugin : plugins_) plugin->stop();
}

void Registry::destroy() { plugins_.clear(); }

std::vector<ModuleRef> Registry::modules() const { return {modules_.begin(), modules_.end()}; }

ModuleRef Registry::find(std::string_view name) const {
  ModuleRef found;
  for (const auto& module : modules_) {
    if (module->name() == name && (!found || module->state < found->state)) found = module;
  }
  return found;
}

}  // namespace runboard::host
