// All modules of this process: finds and loads them, creates their plugins, watches for new ones, and ends them.
// One thread drives it; modules() and find() may be called from any.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <thread>
#include <vector>

#include "host/flags/settings.h"
#include "host/ingest/job_loader.h"
#include "host/modules/module.h"
#include "host/modules/module_loader.h"
#include "host/modules/search_path.h"

namespace runboard::host {

class Registry {
 public:
  using ReadSettings = std::function<std::vector<Setting>()>;

  // Loads the modules, so that their flags are known. None is created yet.
  explicit Registry(const FlagValues& host_values);

  // Creates the plugins that are not yet, or only those that may provide a table, each after those whose tables it
  // wants. Throws StartupError if one of them rejects a flag.
  void start(std::span<const Setting> settings, Services services, const char* providers_of = nullptr);

  // The tables of this id, in the order of the running plugins that provide them.
  template <typename Table>
  [[nodiscard]] std::vector<std::pair<ModuleRef, const Table*>> provided(const char* id,
                                                                         std::string_view url = "") const {
    std::vector<std::pair<ModuleRef, const Table*>> tables;
    for (const ModuleRef& module : modules()) {
      const void* table = module->plugin != nullptr ? module->plugin->provide(id, url) : nullptr;
      if (table != nullptr) tables.emplace_back(module, static_cast<const Table*>(table));
    }
    return tables;
  }

  [[nodiscard]] Readers readers() const;
  [[nodiscard]] Groupers groupers() const;
  [[nodiscard]] Derivers derivers() const;
  // The running plugins that have a table of this id.
  [[nodiscard]] std::vector<RunningPlugin*> providers(std::string_view id) const;

  // Tells the user why something that a running plugin provides is not used.
  void note_unused(const Module& module, std::string reason);

  // From now on, loads the modules that are dropped in, each with the settings as they are at that time.
  void watch(ReadSettings read_settings, Services services);

  // Ends in two steps, between which the scheduler finishes its work.
  void stop();
  void destroy();

  [[nodiscard]] const SearchPath& search_path() const { return search_path_; }
  [[nodiscard]] std::vector<ModuleRef> modules() const;
  [[nodiscard]] ModuleRef find(std::string_view name) const;

 private:
  [[nodiscard]] Module open(const ModuleFile& file, const std::stop_token& stop);
  void admit(Module& module) const;
  // Marks the module as shadowed if its name is taken, and returns whether it did.
  bool shadow_if_name_is_taken(Module& module) const;
  // Throws Refusal.
  void check_tables(const PluginDescriptor& descriptor) const;
  void create(Module& module, std::span<const Setting> settings, Services services);

  // Of the plugins that decide for themselves.
  [[nodiscard]] std::vector<bool> activity() const;
  // Returns whether anything has changed.
  bool look_again(const ReadSettings& read_settings, Services services, const std::stop_token& stop);
  void drop_in(const ModuleFile& file, const ReadSettings& read_settings, Services services,
               const std::stop_token& stop);
  void publish(Module module);

  SearchPath search_path_;
  std::vector<std::string> disabled_names_;
  ModuleLoader loader_;
  std::vector<std::unique_ptr<RunningPlugin>> plugins_;
  std::map<std::filesystem::path, ModuleFile> last_seen_;
  std::map<std::filesystem::path, ModuleFile> handled_;

  mutable std::mutex mutex_;
  std::vector<ModuleRef> modules_;

  std::jthread watcher_;
};

}  // namespace runboard::host
