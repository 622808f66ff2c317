#include "host/modules/listing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/base/environment.h"
#include "host/base/log.h"
#include "runboard/detail/format.h"

namespace runboard::host {
namespace {

std::optional<std::string> asset_address(const PluginDescriptor& descriptor, std::string_view path) {
  if (!descriptor.has_asset(path)) return std::nullopt;
  return fmt::format("data/plugin/{}/{}{}", descriptor.name, kAssetFolder, path);
}

void write_running_plugin(Json& json, RunningPlugin& plugin, std::string_view path_prefix) {
  const PluginDescriptor& descriptor = plugin.descriptor();
  const auto script = asset_address(descriptor, "index.js");
  json.key(descriptor.name).object([&] {
    json.field("disable_reload", false).field("enabled", plugin.is_active()).field("remove_dom", false);
    json.field("tab_name", descriptor.tab_name).key("loading_mechanism").object([&] {
      json.field("type", script ? "IFRAME" : "NONE");
      if (script) json.field("module_path", fmt::format("{}/{}", path_prefix, *script));
    });
    json.key("runboard").object([&] {
      json.field("module", script).field("style", asset_address(descriptor, "index.css"));
      json.field("order", descriptor.tab_order).field("run_list", descriptor.uses_run_list);
      json.field("run_list_module", asset_address(descriptor, "run_list.js"));
      json.field("run_list_style", asset_address(descriptor, "run_list.css"));
    });
  });
}

std::string_view state_of(const Module& module) {
  switch (module.state) {
    case ModuleState::kRunning:
      return module.plugin->is_active() ? "active" : "no data";
    case ModuleState::kLoaded:
      return "loaded";
    case ModuleState::kDeclined:
      return "declined";
    case ModuleState::kDisabled:
      return "disabled";
    case ModuleState::kShadowed:
      return "shadowed";
    case ModuleState::kRefused:
      break;
  }
  return "refused";
}

std::string reason_of(const Module& module) {
  if (module.plugin == nullptr || !module.reason.empty() || module.plugin->is_active()) return module.reason;
  const PluginDescriptor& descriptor = module.plugin->descriptor();
  if (descriptor.raw->is_active != nullptr) return "the plugin has nothing to show yet";
  return fmt::format("no run has summaries for {}", fmt::join(descriptor.data_plugins, " or "));
}

// Stands in for the descriptor of a module that could not be read.
const PluginDescriptor& descriptor_of(const Module& module) {
  static const PluginDescriptor kUnknown;
  return module.descriptor ? *module.descriptor : kUnknown;
}

std::string address_of(const Module& module, const Route& route) {
  return fmt::format("/data/plugin/{}/{}", module.name(), route.path);
}

std::vector<Route> routes_by_path(const Module& module) {
  auto routes = descriptor_of(module).routes;
  std::ranges::stable_sort(routes, {}, &Route::path);
  return routes;
}

void write_module(Json& json, const Module& module) {
  json.field("name", module.name()).field("path", module.file.path.string());
  json.field("version", module.descriptor ? std::optional(module.descriptor->version) : std::nullopt);
  json.field("abi", module.abi ? std::optional(module.abi->text()) : std::nullopt);
  json.field("state", state_of(module)).field("reason", reason_of(module));
  json.key("flags").array([&] {
    for (const FlagSpec& flag : descriptor_of(module).flags) {
      json.object([&] { json.field("name", flag.name).field("help", flag.help).field("default", flag.default_value); });
    }
  });
  json.key("routes").array([&] {
    for (const Route& route : routes_by_path(module)) {
      json.object([&] { json.field("methods", route.methods).field("path", address_of(module, route)); });
    }
  });
}

// "  label    first item", with further items below the first.
std::string rows(std::string_view label, const std::vector<std::string>& items) {
  std::string text;
  for (const auto& item : items) {
    if (!item.empty()) text += fmt::format("  {:9}{}\n", text.empty() ? label : "", detail::printable(item));
  }
  return text;
}

std::string module_as_text(const Module& module) {
  std::vector<std::string> flags;
  std::vector<std::string> routes;
  for (const FlagSpec& flag : descriptor_of(module).flags) flags.push_back("--" + flag.name);
  for (const Route& route : routes_by_path(module))
    routes.push_back(fmt::format("{} {}", fmt::join(route.methods, ","), address_of(module, route)));
  return fmt::format("{}: {}\n", detail::printable(module.name()), state_of(module)) +
         rows("reason", {reason_of(module)}) + rows("version", {descriptor_of(module).version}) +
         rows("ABI", {module.abi ? module.abi->text() : ""}) + rows("path", {module.file.path}) + rows("flags", flags) +
         rows("routes", routes) + '\n';
}

std::vector<std::string> folders_of(const SearchPath& search_path) {
  return {search_path.folders().begin(), search_path.folders().end()};
}

}  // namespace

Json modules_as_json(std::span<const ModuleRef> modules, const SearchPath& search_path) {
  Json json;
  json.object([&] {
    json.field("abi", AbiVersion().text()).field("search_path", folders_of(search_path)).key("modules").array([&] {
      for (const ModuleRef& module : modules) json.object([&] { write_module(json, *module); });
    });
  });
  return json;
}

std::string modules_as_text(std::span<const ModuleRef> modules, const SearchPath& search_path) {
  std::string text = modules.empty() ? "No plugins were found.\n\n" : "";
  for (const ModuleRef& module : modules) text += module_as_text(*module);
  return text + fmt::format("runboard {} has plugin ABI {}, and searches these folders in order:\n  {}\n", version(),
                            AbiVersion().text(), fmt::join(folders_of(search_path), "\n  "));
}

Json list_running_plugins(std::span<const ModuleRef> modules, std::string_view path_prefix) {
  Json json;
  json.object([&] {
    for (const ModuleRef& module : modules) {
      if (module->plugin != nullptr) write_running_plugin(json, *module->plugin, path_prefix);
    }
  });
  return json;
}

}  // namespace runboard::host
