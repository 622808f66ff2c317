// One file in a plugin directory, and what became of it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "host/modules/descriptor.h"
#include "host/modules/running_plugin.h"

namespace runboard::host {

enum class ModuleState : std::uint8_t {
  kLoaded,  // And not yet created.
  kRunning,
  kDeclined,
  kShadowed,  // An earlier module has its name.
  kRefused,
};

struct Module {
  // The plugin's name, or failing that the file's.
  [[nodiscard]] std::string name() const { return descriptor ? descriptor->name : path.stem().string(); }
  [[nodiscard]] std::string refusal() const { return "The plugin " + path.string() + " is refused: " + reason + '.'; }

  std::filesystem::path path;
  ModuleState state = ModuleState::kLoaded;
  std::string reason{};  // Why it is not running.
  std::optional<PluginDescriptor> descriptor{};
  const RunningPlugin* plugin = nullptr;  // Set if it is running.
};

using ModuleRef = std::shared_ptr<const Module>;

}  // namespace runboard::host
