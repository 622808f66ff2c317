// The flags of the host and of its modules, taken together.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/flags/help.h"
#include "host/flags/settings.h"
#include "host/modules/module.h"

namespace runboard::host {

// The host's, then those of each admitted module. The result points into `modules`.
[[nodiscard]] std::vector<FlagGroup> flag_groups(std::span<const ModuleRef> modules);

// Throws Refusal if the host or an admitted module has one of these flags.
void check_flags_are_free(std::span<const FlagSpec> flags, std::span<const ModuleRef> modules);

// Throws Refusal if an admitted module has one of these commands, or the host would act on one of their parameters.
void check_commands_are_free(std::span<const PluginCommand> commands, std::span<const ModuleRef> modules);

struct FlagComplaints {
  std::vector<std::string> notes;     // For TensorBoard's flags that have no effect.
  std::vector<std::string> warnings;  // For flags that belong, or may belong, to a module that is not in use.
  std::vector<std::string> errors;
};

// `of_command` are the flags of the plugin's command that is being run, if one is.
[[nodiscard]] FlagComplaints check_flag_names(std::span<const Setting> settings, std::span<const ModuleRef> modules,
                                              std::span<const FlagSpec> of_command = {});

}  // namespace runboard::host
