#include "host/modules/registry.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/environment.h"
#include "host/base/log.h"
#include "host/base/sleep.h"
#include "host/base/startup_error.h"
#include "host/base/threads.h"
#include "host/modules/known_flags.h"
#include "host/modules/trial.h"
#include "runboard/detail/nearest_name.h"

namespace runboard::host {
namespace {

// A file is loaded once it has looked the same twice, so that a copy under way is left alone.
constexpr std::chrono::milliseconds kWatchPeriod{400};

void set_aside(Module& module, ModuleState state, std::string reason) {
  module.state = state;
  module.reason = std::move(reason);
  if (state == ModuleState::kRefused) log_warning(module.refusal());
  if (state == ModuleState::kShadowed)
    log_note(fmt::format("{} is not used: {}", module.file.path.string(), module.reason));
}

// Whether the one should be created after the other.
bool wants_table_of(const Module& one, const Module& other) {
  if (&one == &other || !one.descriptor || !other.descriptor) return false;
  const auto is_provided = [&](const std::string& id) { return other.descriptor->provides(id); };
  return std::ranges::any_of(one.descriptor->required_tables, is_provided) ||
         std::ranges::any_of(one.descriptor->used_tables, is_provided);
}

// The first that waits for none of the others. Where they wait for each other, simply the first.
auto next_to_create(const std::vector<ModuleRef>& waiting) {
  const auto ready = std::ranges::find_if(waiting, [&](const ModuleRef& module) {
    return std::ranges::none_of(waiting, [&](const ModuleRef& other) { return wants_table_of(*module, *other); });
  });
  return ready != waiting.end() ? ready : waiting.begin();
}

}  // namespace

Registry::Registry(const FlagValues& host_values)
    : search_path_(host_values), disabled_names_(host_values.list("disable_plugin")) {
  for (const ModuleFile& file : search_path_.files()) {
    publish(open(file, {}));
    handled_.emplace(file.path, file);
  }
  std::vector<std::string> names;
  for (const ModuleRef& module : modules()) names.push_back(module->name());
  for (const auto& name : disabled_names_) {
    if (std::ranges::count(names, name) != 0) continue;
    const auto nearest = nearest_name(name, names);
    log_warning(fmt::format("--disable_plugin {} names no plugin that was found; {}", name,
                            nearest ? fmt::format("did you mean {}?", *nearest) : "give the flag once for each"));
  }
}

Module Registry::open(const ModuleFile& file, const std::stop_token& stop) {
  Module module{.file = file};
  const auto is_disabled = [&] { return std::ranges::count(disabled_names_, module.name()) != 0; };
  try {
    // A module is usually disabled because it does harm, so if its file has its name, none of its code is run.
    if (file.is_bundled || !is_disabled()) {
      const runboard_plugin* raw = loader_.load(file, stop);
      if (raw != nullptr) module.abi = {.major = raw->abi_major, .minor = raw->abi_minor};
      module.descriptor = read_descriptor(raw);
    }
    if (is_disabled()) {
      set_aside(module, ModuleState::kDisabled, "it is named in --disable_plugin");
    } else {
      admit(module);
    }
  } catch (const SchemaClash& error) {
    // A second copy of a plugin that brings schemas cannot even be loaded to ask its name.
    const bool is_shadowed = shadow_if_name_is_taken(module);
    if (!is_shadowed) set_aside(module, ModuleState::kRefused, error.what());
  } catch (const std::runtime_error& error) {
    set_aside(module, ModuleState::kRefused, error.what());
  }
  return module;
}

void Registry::admit(Module& module) const {
  if (!module.descriptor) return;
  const PluginDescriptor& descriptor = *module.descriptor;
  if (shadow_if_name_is_taken(module)) return;
  check_flags_are_free(descriptor.flags, modules());
  check_commands_are_free(descriptor.commands, modules());
}

bool Registry::shadow_if_name_is_taken(Module& module) const {
  const auto first = find(module.name());
  if (!first || !first->is_admitted()) return false;
  set_aside(
      module, ModuleState::kShadowed,
      fmt::format("the name \"{}\" is taken by {}, which was found first", module.name(), first->file.path.string()));
  return true;
}

void Registry::start(std::span<const Setting> settings, Services services, const char* providers_of) {
  auto waiting = modules();
  std::erase_if(waiting, [&](const ModuleRef& module) {
    const bool is_wanted =
        providers_of == nullptr || (module->descriptor && module->descriptor->provides(providers_of));
    return module->state != ModuleState::kLoaded || !is_wanted;
  });
  while (!waiting.empty()) {
    const auto next = next_to_create(waiting);
    Module module = **next;
    waiting.erase(next);
    create(module, settings, services);
    publish(std::move(module));
  }
}

void Registry::check_tables(const PluginDescriptor& descriptor) const {
  for (const auto& id : descriptor.required_tables) {
    if (has_table(id) || !providers(id).empty()) continue;
    for (const ModuleRef& module : modules()) {
      const auto& other = module->descriptor;
      if (other && other->provides(id))
        throw Refusal(fmt::format("it needs the table {} of the plugin {}, which is not running", id, module->name()));
    }
    throw Refusal(fmt::format(
        "it was built for plugin ABI {} and needs the table {}, which runboard {} with ABI {} and its plugins lack; "
        "upgrade runboard, or add the plugin that provides it",
        descriptor.abi.text(), id, version(), AbiVersion().text()));
  }
}

void Registry::create(Module& module, std::span<const Setting> settings, Services services) {
  if (module.state != ModuleState::kLoaded || !module.descriptor) return;
  try {
    check_tables(*module.descriptor);
  } catch (const Refusal& refusal) {
    return set_aside(module, ModuleState::kRefused, refusal.what());
  }
  const FlagValues flags(module.descriptor->flags, settings);
  auto& plugin = *plugins_.emplace_back(std::make_unique<RunningPlugin>(*module.descriptor, flags, services));
  try {
    plugin.create();
    module.plugin = &plugin;
    module.state = ModuleState::kRunning;
  } catch (const CreateError& error) {
    if (error.status == RUNBOARD_INVALID)
      throw StartupError(ExitCode::kUnusableFlags, fmt::format("{}: {}", module.name(), error.what()));
    if (error.status == RUNBOARD_DECLINED) return set_aside(module, ModuleState::kDeclined, error.what());
    set_aside(module, ModuleState::kRefused, fmt::format("it failed to start: {}", error.what()));
  }
}

Readers Registry::readers() const {
  Readers found;
  for (const ModuleRef& module : modules()) {
    if (module->plugin != nullptr && module->plugin->reader() != nullptr) found.push_back(module->plugin->reader());
  }
  return found;
}

Groupers Registry::groupers() const {
  Groupers found;
  for (const RunningPlugin* plugin : providers(RUNBOARD_GROUPER_ID))
    found.push_back(plugin->table<runboard_grouper>(RUNBOARD_GROUPER_ID));
  return found;
}

Derivers Registry::derivers() const {
  Derivers found;
  for (const RunningPlugin* plugin : providers(RUNBOARD_DERIVER_ID))
    found.push_back({plugin->descriptor().name, plugin->table<runboard_deriver>(RUNBOARD_DERIVER_ID)});
  return found;
}

std::vector<RunningPlugin*> Registry::providers(std::string_view id) const {
  std::vector<RunningPlugin*> found;
  for (const ModuleRef& module : modules()) {
    if (module->plugin != nullptr && module->plugin->table<void>(id) != nullptr) found.push_back(module->plugin);
  }
  return found;
}

void Registry::note_unused(const Module& module, std::string reason) {
  log_warning(fmt::format("{}: {}", module.name(), reason));
  Module noted = module;
  noted.reason = std::move(reason);
  publish(std::move(noted));
}

void Registry::watch(ReadSettings read_settings, Services services) {
  watcher_ = start_thread([this, read_settings = std::move(read_settings), services](const std::stop_token& stop) {
    auto active = activity();
    while (sleep_unless_stopped(kWatchPeriod, stop)) {
      const bool has_news = look_again(read_settings, services, stop);
      // A plugin that reads files of its own gets data without the store changing.
      const auto before = std::exchange(active, activity());
      if (has_news || active != before) services.store->touch();
    }
  });
}

std::vector<bool> Registry::activity() const {
  std::vector<bool> active;
  for (const ModuleRef& module : modules()) {
    if (module->plugin != nullptr && module->plugin->descriptor().raw->is_active != nullptr) {
      active.push_back(module->plugin->is_active());
    }
  }
  return active;
}

bool Registry::look_again(const ReadSettings& read_settings, Services services, const std::stop_token& stop) {
  const auto seen_before = std::exchange(last_seen_, {});
  bool has_news = false;
  for (const ModuleFile& file : search_path_.files()) {
    last_seen_.emplace(file.path, file);
    const auto is_in = [&](const auto& files) { return files.contains(file.path) && files.at(file.path) == file; };
    if (is_in(handled_) || !is_in(seen_before)) continue;
    handled_.insert_or_assign(file.path, file);
    drop_in(file, read_settings, services, stop);
    has_news = true;
  }
  std::erase_if(handled_, [this](const auto& entry) { return !last_seen_.contains(entry.first); });
  const std::scoped_lock lock(mutex_);
  const auto is_gone = [this](const ModuleRef& module) {
    return !module->is_admitted() && !last_seen_.contains(module->file.path);
  };
  return std::erase_if(modules_, is_gone) != 0 || has_news;
}

void Registry::drop_in(const ModuleFile& file, const ReadSettings& read_settings, Services services,
                       const std::stop_token& stop) {
  const auto is_its_former_self = [&](const ModuleRef& module) {
    return module->file.path == file.path && module->is_admitted();
  };
  if (std::ranges::any_of(modules(), is_its_former_self)) {
    return log_note(fmt::format("{} has changed; restart runboard to use the new version", file.path.string()));
  }
  Module module = open(file, stop);
  try {
    if (module.state == ModuleState::kLoaded) {
      const auto settings = read_settings();
      create(module, settings, services);
      publish(module);
      for (const auto& complaint : check_flag_names(settings, modules()).errors) log_warning(complaint);
    }
  } catch (const StartupError& error) {
    set_aside(module, ModuleState::kRefused, fmt::format("{}; mend that, and copy the plugin in again", error.what()));
  }
  if (module.state == ModuleState::kRunning)
    log_note(fmt::format("loaded the plugin {} from {}", module.name(), file.path.string()));
  publish(module);
  const auto provides = [&](const char* id) {
    return module.plugin != nullptr && module.plugin->descriptor().provides(id);
  };
  if (provides(RUNBOARD_SOURCE_ID) || provides(RUNBOARD_ON_DEMAND_SOURCE_ID) ||
      provides(RUNBOARD_REPLACING_SOURCE_ID) || provides(RUNBOARD_FILE_SYSTEM_ID)) {
    note_unused(module, "sources and file systems are chosen at start-up; restart runboard to use this one");
  }
}

void Registry::publish(Module module) {
  auto published = std::make_shared<const Module>(std::move(module));
  const std::scoped_lock lock(mutex_);
  const auto former =
      std::ranges::find(modules_, published->file.path, [](const ModuleRef& other) { return other->file.path; });
  if (former == modules_.end()) return modules_.push_back(std::move(published));
  *former = std::move(published);
}

void Registry::stop() {
  watcher_ = {};
  for (const auto& plugin : plugins_) plugin->warn_of_stop();
  for (const auto& plugin : plugins_) plugin->stop();
}

void Registry::destroy() {
  while (!plugins_.empty()) plugins_.pop_back();
}

std::vector<ModuleRef> Registry::modules() const {
  const std::scoped_lock lock(mutex_);
  return modules_;
}

ModuleRef Registry::find(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  ModuleRef found;
  for (const ModuleRef& module : modules_) {
    if (module->name() == name && (!found || module->state < found->state)) found = module;
  }
  return found;
}

}  // namespace runboard::host
