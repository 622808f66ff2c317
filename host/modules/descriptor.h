// Checks what a module says about itself, and copies it into a form that the host can trust.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/flags/flag_values.h"
#include "host/modules/refusal.h"
#include "runboard/abi.h"

namespace runboard::host {

struct AbiVersion {
  [[nodiscard]] std::string text() const;

  std::uint32_t major = RUNBOARD_ABI_MAJOR;
  std::uint32_t minor = RUNBOARD_ABI_MINOR;
};

// Below /data/plugin/NAME/.
inline constexpr std::string_view kAssetFolder = "static/";

struct Route {
  [[nodiscard]] bool matches(std::string_view requested) const;

  std::size_t index;  // Among the module's own.
  std::vector<std::string> methods;
  std::string path;
  bool changes_state;
};

// A GET route that may be asked from the command line, or else a program of the plugin's.
struct PluginCommand {
  std::string name;
  std::string help;
  std::vector<FlagSpec> parameters;
  bool is_program = false;
  bool follows = false;
};

struct PluginDescriptor {
  [[nodiscard]] bool has_asset(std::string_view path) const;
  [[nodiscard]] bool provides(std::string_view table_id) const;

  const runboard_plugin* raw = nullptr;
  AbiVersion abi;
  std::string name;
  std::string version;
  std::string tab_name;
  int tab_order = 1000;
  bool uses_run_list = true;
  std::vector<std::string> data_plugins;
  std::vector<std::string> required_tables;
  std::vector<std::string> used_tables;
  std::vector<std::string> provided_tables;
  std::vector<std::string> secret_flags;
  std::vector<FlagSpec> flags;
  std::vector<PluginCommand> commands;
  std::vector<Route> routes;  // The most specific first.
  std::span<const runboard_asset> assets;
};

// Whether this can name a plugin: it becomes part of addresses, flags and file names.
[[nodiscard]] bool is_plugin_name(std::string_view name);

// Throws Refusal. Of a module that has another major version than `host`, only the version is read.
[[nodiscard]] PluginDescriptor read_descriptor(const runboard_plugin* raw, AbiVersion host = {});

}  // namespace runboard::host
