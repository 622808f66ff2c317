// All modules of this process: finds and loads them, creates their plugins, and ends them.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "host/flags/help.h"
#include "host/flags/settings.h"
#include "host/modules/module.h"

namespace runboard::host {

class Registry {
 public:
  // Loads the modules, so that their flags are known. None is created yet.
  explicit Registry(const FlagValues& host_values);

  // The host's flags, then each plugin's.
  [[nodiscard]] std::vector<FlagGroup> flag_groups() const;

  // Throws StartupError if a setting names no known flag.
  void check_names(std::span<const Setting> settings) const;

  // Throws StartupError if a plugin rejects a flag.
  void start(std::span<const Setting> settings, Services services);

  // Ends in two steps, between which the scheduler finishes its work.
  void stop();
  void destroy();

  [[nodiscard]] std::vector<ModuleRef> modules() const;
  // Prefers the module that runs under this name.
  [[nodiscard]] ModuleRef find(std::string_view name) const;

 private:
  void admit(Module& module) const;

  std::vector<std::shared_ptr<Module>> modules_;
  std::vector<std::unique_ptr<RunningPlugin>> plugins_;
};

}  // namespace runboard::host
