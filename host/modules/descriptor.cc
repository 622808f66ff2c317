#include "host/modules/descriptor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "host/base/environment.h"
#include "host/base/limits.h"
#include "host/base/startup_error.h"
#include "runboard/json_reader.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

std::string text_of(const char* text) { return text != nullptr ? text : ""; }

template <typename Item>
std::span<const Item> list_of(const Item* items, std::size_t count, std::string_view what) {
  if (count > kMaxDescriptorItems || (count != 0 && items == nullptr)) {
    throw Refusal(
        fmt::format("its descriptor claims {} {}, which {}", count, what,
                    items == nullptr ? "are missing" : fmt::format("is over the limit of {}", kMaxDescriptorItems)));
  }
  return {items, count};
}

bool is_name(std::string_view name, std::string_view punctuation) {
  const auto is_letter = [](char character) { return character >= 'a' && character <= 'z'; };
  const auto is_allowed = [&](char character) {
    return is_letter(character) || (character >= '0' && character <= '9') ||
           punctuation.find(character) != std::string_view::npos;
  };
  return !name.empty() && name.size() <= kMaxNameLength && is_letter(name.front()) &&
         std::ranges::all_of(name, is_allowed);
}

void check_abi(AbiVersion module, AbiVersion host) {
  if (module.major == host.major) return;
  throw Refusal(fmt::format(
      "it was built for plugin ABI {}, but runboard {} has ABI {}; {}", module.text(), version(), host.text(),
      module.major > host.major ? "upgrade runboard, or rebuild the plugin against this runboard's SDK"
                                : "rebuild the plugin against this runboard's SDK"));
}

PluginCommand read_command(const std::string& name, const rapidjson::Value& given) {
  const auto expect = [&](bool holds) {
    if (holds) return;
    throw Refusal(fmt::format(
        R"(in its manifest, the command "{}" must have a plain name of its own, a "help" text, and "parameters" )"
        "that give a help text for each name",
        name));
  };
  expect(is_name(name, "_-") && name != "serve" && name != "plugins");
  expect(given.IsObject());
  const auto help = given.FindMember("help");
  expect(help != given.MemberEnd() && help->value.IsString());
  PluginCommand command{.name = name, .help = help->value.GetString(), .parameters = {}};
  command.is_program = json::member(given, "is_program").IsTrue();
  command.follows = command.is_program && json::member(given, "follows").IsTrue();
  const auto parameters = given.FindMember("parameters");
  if (parameters == given.MemberEnd()) return command;
  expect(parameters->value.IsObject());
  for (const auto& parameter : parameters->value.GetObject()) {
    expect(is_name(parameter.name.GetString(), "_-") && parameter.value.IsString());
    const auto is_among = [&](const char* key) {
      return std::ranges::count(json::items(json::member(given, key)), json::text(parameter.name), json::text) != 0;
    };
    command.parameters.push_back({.name = parameter.name.GetString(),
                                  .type = is_among("switches") ? RUNBOARD_FLAG_SWITCH : RUNBOARD_FLAG_TEXT,
                                  .is_repeated = is_among("repeated"),
                                  .help = parameter.value.GetString()});
  }
  return command;
}

std::vector<PluginCommand> read_commands(const rapidjson::Value& given) {
  std::vector<PluginCommand> commands;
  for (const auto& entry : given.GetObject()) commands.push_back(read_command(entry.name.GetString(), entry.value));
  return commands;
}

void read_manifest(const char* text, PluginDescriptor& descriptor) {
  static const std::map<std::string_view, std::vector<std::string> PluginDescriptor::*> kLists{
      {"data_plugins", &PluginDescriptor::data_plugins},
      {"requires", &PluginDescriptor::required_tables},
      {"uses", &PluginDescriptor::used_tables},
      {"secret_flags", &PluginDescriptor::secret_flags},
      {"provides", &PluginDescriptor::provided_tables}};
  rapidjson::Document manifest;
  manifest.Parse<rapidjson::kParseIterativeFlag>(text != nullptr ? text : "{}");
  if (manifest.HasParseError() || !manifest.IsObject()) {
    throw Refusal(fmt::format("its manifest is not a JSON object{}",
                              manifest.HasParseError()
                                  ? fmt::format(" (at offset {}: {})", manifest.GetErrorOffset(),
                                                rapidjson::GetParseError_En(manifest.GetParseError()))
                                  : ""));
  }
  for (const auto& member : manifest.GetObject()) {
    const std::string_view key = member.name.GetString();
    const auto& value = member.value;
    const auto expect = [key](bool holds, std::string_view type) {
      if (!holds) throw Refusal(fmt::format("in its manifest, \"{}\" must be {}", key, type));
    };
    if (key == "tab_name") {
      expect(value.IsString(), "a string");
      descriptor.tab_name = value.GetString();
    } else if (key == "tab_order") {
      expect(value.IsInt(), "a whole number");
      descriptor.tab_order = value.GetInt();
    } else if (key == "run_list") {
      expect(value.IsBool(), "true or false");
      descriptor.uses_run_list = value.GetBool();
    } else if (key == "commands") {
      expect(value.IsObject(), "an object");
      descriptor.commands = read_commands(value);
    } else if (const auto listed = kLists.find(key); listed != kLists.end()) {
      expect(
          value.IsArray() && std::all_of(value.Begin(), value.End(), [](const auto& item) { return item.IsString(); }),
          "a list of strings");
      auto& list = descriptor.*listed->second;
      list.clear();
      for (const auto& item : value.GetArray()) list.emplace_back(item.GetString());
    }
  }
}

std::vector<FlagSpec> read_flags(std::span<const runboard_flag> declared) {
  std::vector<FlagSpec> flags;
  for (const runboard_flag& flag : declared) {
    FlagSpec spec{.name = text_of(flag.name),
                  .type = flag.type,
                  .is_repeated = flag.is_repeated != 0,
                  .help = text_of(flag.help)};
    if (flag.default_value != nullptr) spec.default_value = flag.default_value;
    if (!is_name(spec.name, "_-")) {
      throw Refusal(fmt::format(
          "\"{}\" cannot name a flag; use lower-case letters, digits and _, with no dashes in front", spec.name));
    }
    if (flag.type < RUNBOARD_FLAG_TEXT || flag.type > RUNBOARD_FLAG_PATH) {
      throw Refusal(fmt::format("its flag --{} has the unknown type {}", spec.name, flag.type));
    }
    if (std::ranges::count(flags, spec.name, &FlagSpec::name) != 0) {
      throw Refusal(fmt::format("it declares the flag --{} twice", spec.name));
    }
    flags.push_back(std::move(spec));
  }
  try {
    const FlagValues defaults(flags, {});
  } catch (const StartupError& error) {
    throw Refusal(fmt::format("the default of {}", error.what()));
  }
  return flags;
}

void check_route(const Route& route) {
  constexpr std::array kMethods{"GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"};
  const auto is_known = [&](const std::string& method) { return std::ranges::count(kMethods, method) != 0; };
  if (route.methods.empty() || !std::ranges::all_of(route.methods, is_known)) {
    throw Refusal(fmt::format("its route \"{}\" needs methods from among {}", route.path, fmt::join(kMethods, ",")));
  }
  const auto fixed = std::string_view(route.path).substr(0, route.path.size() - (route.path.ends_with("/*") ? 1 : 0));
  if (fixed.empty() || fixed.starts_with('/') || fixed.find_first_of("*?# ") != std::string_view::npos) {
    throw Refusal(fmt::format(
        R"("{}" cannot be a route; give a path below the plugin's own, such as "tags" or "files/*")", route.path));
  }
  if (route.path.starts_with(kAssetFolder)) {
    throw Refusal(
        fmt::format("its route \"{}\" clashes with its assets, which are served below {}", route.path, kAssetFolder));
  }
}

std::vector<Route> read_routes(std::span<const runboard_route> declared) {
  std::vector<Route> routes;
  std::set<std::pair<std::string, std::string>> taken;
  for (const runboard_route& given : declared) {
    Route route{
        .index = routes.size(), .methods = {}, .path = text_of(given.path), .changes_state = given.changes_state != 0};
    const auto methods = text_of(given.methods);
    for (const auto method : split(methods, ',')) route.methods.emplace_back(trim(method));
    check_route(route);
    for (const auto& method : route.methods) {
      const bool is_new = taken.emplace(method, route.path).second;
      if (!is_new) {
        throw Refusal(fmt::format("it declares the route {} \"{}\" twice", method, route.path));
      }
    }
    routes.push_back(std::move(route));
  }
  std::ranges::stable_sort(routes, std::greater{},
                           [](const Route& route) { return std::pair(!route.path.ends_with('*'), route.path.size()); });
  return routes;
}

}  // namespace

std::string AbiVersion::text() const { return fmt::format("{}.{}", major, minor); }

bool Route::matches(std::string_view requested) const {
  return path.ends_with('*') ? requested.starts_with(std::string_view(path).substr(0, path.size() - 1))
                             : requested == path;
}

bool PluginDescriptor::has_asset(std::string_view path) const {
  return std::ranges::count(assets, path, &runboard_asset::path) != 0;
}

bool PluginDescriptor::provides(std::string_view table_id) const {
  return raw->provide != nullptr && std::ranges::count(provided_tables, table_id) != 0;
}

bool is_plugin_name(std::string_view name) { return is_name(name, "_-"); }

PluginDescriptor read_descriptor(const runboard_plugin* raw, AbiVersion host) {
  if (raw == nullptr) throw Refusal("its runboard_plugin_entry() returned NULL");
  PluginDescriptor descriptor;
  descriptor.raw = raw;
  descriptor.abi = {.major = raw->abi_major, .minor = raw->abi_minor};
  check_abi(descriptor.abi, host);

  descriptor.name = text_of(raw->name);
  if (!is_plugin_name(descriptor.name)) {
    throw Refusal(
        fmt::format("\"{}\" cannot name a plugin; use a lower-case letter, then up to {} such letters, digits, _ or -",
                    descriptor.name, kMaxNameLength - 1));
  }
  descriptor.version = text_of(raw->version);
  descriptor.tab_name = descriptor.name;
  descriptor.data_plugins = {descriptor.name};
  read_manifest(raw->manifest, descriptor);
  descriptor.flags = read_flags(list_of(raw->flags, raw->flag_count, "flags"));
  for (FlagSpec& flag : descriptor.flags) flag.is_secret = std::ranges::count(descriptor.secret_flags, flag.name) != 0;
  descriptor.routes = read_routes(list_of(raw->routes, raw->route_count, "routes"));
  descriptor.assets = list_of(raw->assets, raw->asset_count, "assets");
  if (std::ranges::count(descriptor.assets, nullptr, &runboard_asset::path) != 0)
    throw Refusal("one of its assets has no path");
  if (raw->create == nullptr) throw Refusal("its descriptor has no create function");
  if (raw->handle == nullptr && !descriptor.routes.empty())
    throw Refusal("its descriptor has routes, but no handle function");
  return descriptor;
}

}  // namespace runboard::host
