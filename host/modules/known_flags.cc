#include "host/modules/known_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/flags/ignored_flags.h"
#include "host/flags/options.h"
#include "runboard/detail/nearest_name.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

bool has_flag(std::span<const FlagSpec> flags, std::string_view name) {
  return std::ranges::any_of(flags, [name](const FlagSpec& flag) { return flag.is_named(name); });
}

// A module that could not be read has no known flags, but they should start with its name.
bool seems_to_own(const Module& module, std::string_view flag) {
  if (module.descriptor) return has_flag(module.descriptor->flags, flag);
  auto prefix = module.name() + '_';
  std::ranges::replace(prefix, '-', '_');
  return flag.starts_with(prefix) || flag.starts_with("no" + prefix);
}

std::string_view why_unused(const Module& module) {
  if (module.state == ModuleState::kDisabled) return "disabled";
  return module.state == ModuleState::kRefused ? "refused" : "shadowed";
}

bool is_excused(std::string_view name, std::span<const Setting> settings) {
  return std::ranges::any_of(settings, [name](const Setting& setting) {
    const auto is_it = [name](std::string_view listed) {
      return name == trim(listed) || name == "no" + std::string(trim(listed));
    };
    return setting.name == "undefok" && setting.value && std::ranges::any_of(split(*setting.value, ','), is_it);
  });
}

void complain(const Setting& setting, std::span<const std::string> names, std::span<const ModuleRef> modules,
              FlagComplaints& complaints) {
  const auto ignore = [&](std::string_view relation, const Module& module) {
    complaints.warnings.push_back(fmt::format("{}--{} is ignored: it {} the plugin {}, which is {}",
                                              setting.origin.heading(), setting.name, relation, module.name(),
                                              why_unused(module)));
  };
  const auto owner =
      std::ranges::find_if(modules, [&](const ModuleRef& module) { return seems_to_own(*module, setting.name); });
  if (owner != modules.end()) return ignore("belongs to", **owner);

  const auto nearest = nearest_name(setting.name, names);
  const auto unread = std::ranges::find_if(modules, [](const ModuleRef& module) { return !module->descriptor; });
  if (!nearest && unread != modules.end()) return ignore("may belong to", **unread);
  complaints.errors.push_back(
      fmt::format("{}unknown flag --{}; {}", setting.origin.heading(), setting.name,
                  nearest ? fmt::format("did you mean --{}?", *nearest) : "--help lists them all"));
}

}  // namespace

std::vector<FlagGroup> flag_groups(std::span<const ModuleRef> modules) {
  std::vector<FlagGroup> groups{{.owner = "runboard", .flags = host_flags()}};
  for (const ModuleRef& module : modules) {
    if (const auto& descriptor = module->descriptor; descriptor && module->is_admitted()) {
      groups.push_back({.owner = "the plugin " + descriptor->name, .flags = descriptor->flags});
    }
  }
  return groups;
}

void check_flags_are_free(std::span<const FlagSpec> flags, std::span<const ModuleRef> modules) {
  for (const auto& [owner, taken] : flag_groups(modules)) {
    for (const FlagSpec& flag : flags) {
      if (!has_flag(taken, flag.name)) continue;
      throw Refusal(fmt::format("its flag --{} is already a flag of {}; start each flag with the plugin's own name",
                                flag.name, owner));
    }
  }
}

void check_commands_are_free(std::span<const PluginCommand> commands, std::span<const ModuleRef> modules) {
  for (const PluginCommand& command : commands) {
    auto parameters = command.parameters;
    std::erase_if(parameters, [](const FlagSpec& flag) { return flag.name == "tag"; });  // Only --inspect reads it.
    check_flags_are_free(parameters, {});
    for (const ModuleRef& module : modules) {
      const auto& other = module->descriptor;
      if (!other || !module->is_admitted() ||
          std::ranges::count(other->commands, command.name, &PluginCommand::name) == 0)
        continue;
      throw Refusal(fmt::format("its command \"{}\" is already one of the plugin {}", command.name, other->name));
    }
  }
}

FlagComplaints check_flag_names(std::span<const Setting> settings, std::span<const ModuleRef> modules,
                                std::span<const FlagSpec> of_command) {
  auto groups = flag_groups(modules);
  groups.push_back({.owner = "the command", .flags = of_command});
  std::vector<std::string> names;
  for (const FlagGroup& group : groups) std::ranges::transform(group.flags, std::back_inserter(names), &FlagSpec::name);
  FlagComplaints complaints;
  for (const Setting& setting : settings) {
    const auto knows_it = [&](const FlagGroup& group) { return has_flag(group.flags, setting.name); };
    if (std::ranges::any_of(groups, knows_it) || is_excused(setting.name, settings)) continue;
    if (const auto reason = why_ignored(setting.name)) {
      complaints.notes.push_back(
          fmt::format("{}--{} has no effect: {}", setting.origin.heading(), setting.name, *reason));
    } else {
      complain(setting, names, modules, complaints);
    }
  }
  return complaints;
}

}  // namespace runboard::host
