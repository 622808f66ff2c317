// One file in a plugin folder, and what became of it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "host/modules/descriptor.h"
#include "host/modules/running_plugin.h"
#include "host/modules/search_path.h"

namespace runboard::host {

// Of two modules with one name, the one in the earlier state is the one that the name means.
enum class ModuleState : std::uint8_t {
  kRunning,
  kLoaded,  // And not yet created.
  kDeclined,
  kDisabled,
  kRefused,
  kShadowed,  // Another module has its name.
};

struct Module {
  // The plugin's name, or else the one that its file suggests: "hello" for hello.so and libhello.so.
  [[nodiscard]] std::string name() const {
    if (descriptor) return descriptor->name;
    const auto stem = file.path.stem().string();
    return stem.starts_with("lib") && stem.size() > 3 ? stem.substr(3) : stem;
  }

  // Whether its name and flags are taken for other modules.
  [[nodiscard]] bool is_admitted() const { return state <= ModuleState::kDeclined; }

  [[nodiscard]] std::string refusal() const {
    return "The plugin " + file.path.string() + " is refused: " + reason + '.';
  }

  ModuleFile file;
  ModuleState state = ModuleState::kLoaded;
  std::string reason{};  // Why it is not running, or not all of it is used.
  std::optional<AbiVersion> abi{};
  std::optional<PluginDescriptor> descriptor{};
  RunningPlugin* plugin = nullptr;  // Set if it is running.
};

using ModuleRef = std::shared_ptr<const Module>;

}  // namespace runboard::host
