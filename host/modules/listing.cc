#include "host/modules/listing.h"

#include <fmt/format.h>

namespace runboard::host {
namespace {

std::optional<std::string> asset_address(const PluginDescriptor& descriptor, std::string_view path) {
  if (!descriptor.has_asset(path)) return std::nullopt;
  return fmt::format("data/plugin/{}/{}{}", descriptor.name, kAssetFolder, path);
}

void write_running_plugin(Json& json, const RunningPlugin& plugin, std::string_view path_prefix) {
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
      json.field("order", descriptor.tab_order);
    });
  });
}

}  // namespace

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
