// The header that a C++ plugin includes. A plugin is a class:
//
//   class Hello {
//    public:
//     static void describe(runboard::Description<Hello>& plugin) {
//       plugin.name("hello").version("1.0").tab("Hello").get("greeting", &Hello::greeting);
//     }
//     explicit Hello(runboard::Host host);
//     runboard::Response greeting(const runboard::Request& request) const;
//   };
//   RUNBOARD_PLUGIN(Hello)
//
// The host makes one object, and calls its handlers on several threads at once. The class may also have
// `bool is_active() const` and `void stop()`; see runboard_plugin. For `reader()`, `grouper()`, `source()`,
// `file_system()`, `deriver()` and `annotator()`, see the headers of those names.
#pragma once

#include <concepts>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "runboard/abi.h"
#include "runboard/assets.h"
#include "runboard/data.h"
#include "runboard/flag.h"
#include "runboard/host.h"
#include "runboard/http.h"
#include "runboard/interop.h"
#include "runboard/json.h"

namespace runboard {

// Throw it from a plugin's constructor to stay out of this run of the host. The message says why.
struct Decline : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Offers the GET route of this name as `runboard NAME`, which reads the logs and prints the route's answer.
struct Command {
  struct Parameter {
    const char* name = "";  // Given as --name.
    const char* help = "";
    bool is_repeated = false;
    bool is_switch = false;  // It takes no value, and arrives as "true".
  };
  const char* name = "";
  const char* help = "";
  std::vector<Parameter> parameters{};
  bool follows = false;  // Only for a program: it begins while the logs load, and sees them grow.
};

template <typename Plugin>
concept OffersFileSystem = requires(Plugin plugin) { plugin.file_system(std::string_view()); };
template <typename Plugin>
concept OffersSource = requires(Plugin plugin) { plugin.source(); };
template <typename Plugin>
concept OffersReader = requires(Plugin plugin) { plugin.reader()->table().parse; };
template <typename Plugin>
concept OffersGrouper = requires(Plugin plugin) { plugin.grouper()->table().group; };
template <typename Plugin>
concept OffersDeriver = requires(Plugin plugin) { plugin.deriver()->table().derive; };
template <typename Plugin>
concept OffersAnnotator = requires(Plugin plugin) { plugin.annotator()->table().annotate; };

template <typename Plugin>
class Module;

// What the host learns about a plugin before it makes one. The strings must outlive the module, as literals do.
template <typename Plugin>
class Description {
 public:
  Description& name(const char* name) { return set(name_, name); }
  Description& version(const char* version) { return set(version_, version); }

  // Names the tab that the asset index.js draws. Lower orders come first.
  Description& tab(const char* title, int order = kDefaultOrder) {
    return set(tab_name_, title).set(tab_order_, order);
  }

  // Gives the tab the whole width, for one that does not follow the selected runs.
  Description& without_run_list() { return set(uses_run_list_, false); }

  // The plugin is active once there are summaries under this plugin name. The default is its own name.
  Description& shows(const char* data_plugin) { return add(data_plugins_, data_plugin); }

  // Without this table, from the host or from another plugin, the plugin is refused.
  Description& needs(const char* table_id) { return add(required_tables_, table_id); }
  // A plugin that provides this table, if there is one, is created before this one.
  Description& uses(const char* table_id) { return add(used_tables_, table_id); }
  // Offers a table to other plugins. `table` is a method or a function of the plugin that returns a pointer to it.
  Description& provides(const char* table_id, auto table) {
    tables_.emplace(table_id, [table](Plugin& plugin) -> const void* { return std::invoke(table, plugin); });
    return *this;
  }

  template <typename Value>
  Description& flag(const Flag<Value>& flag) {
    if (flag.is_secret) secret_flags_.push_back(flag.name);
    return add(flags_, declare(flag));
  }

  Description& command(Command command) { return add(commands_, std::move(command)); }

  // A command that has no route. `run` takes a `const Request&`, uses stdin and stdout, and returns the exit code.
  Description& program(Command command, std::function<int(Plugin&, const Request&)> run) {
    programs_.emplace(command.name, std::move(run));
    return add(commands_, std::move(command));
  }

  // A handler is a method or a function of the plugin and either a `const Request&`, returning a Response or Json, or
  // an `Exchange&`, which it may move away.
  Description& get(const char* path, auto handler) { return route("GET", path, std::move(handler)); }
  Description& post(const char* path, auto handler) { return route("POST", path, std::move(handler)); }

  // For a route that changes something although it takes GET. The pages of other sites cannot call it.
  Description& action(const char* methods, const char* path, auto handler) {
    route(methods, path, std::move(handler)).routes_.back().changes_state = 1;
    return *this;
  }

  template <typename Handler>
  Description& route(const char* methods, const char* path, Handler handler) {
    handlers_.emplace_back([handler = std::move(handler)](Plugin& plugin, Exchange& exchange) {
      if constexpr (std::invocable<Handler, Plugin&, const Request&>) {
        exchange.respond(std::invoke(handler, plugin, exchange.request()));
      } else {
        std::invoke(handler, plugin, exchange);
      }
    });
    return add(routes_, runboard_route{.methods = methods, .path = path, .changes_state = 0});
  }

 private:
  friend class Module<Plugin>;
  static constexpr int kDefaultOrder = 1000;

  template <typename Value>
  Description& set(Value& field, Value value) {
    field = value;
    return *this;
  }

  template <typename Value>
  Description& add(std::vector<Value>& list, Value value) {
    list.push_back(std::move(value));
    return *this;
  }

  void write_command(Json& json, const Command& command) const {
    const auto list = [&](const char* key, bool Command::Parameter::* is_listed) {
      json.key(key).array([&] {
        for (const auto& parameter : command.parameters) {
          if (parameter.*is_listed) json.value(parameter.name);
        }
      });
    };
    json.field("help", command.help).key("parameters").object([&] {
      for (const auto& parameter : command.parameters) json.field(parameter.name, parameter.help);
    });
    list("repeated", &Command::Parameter::is_repeated);
    list("switches", &Command::Parameter::is_switch);
    json.field("is_program", programs_.contains(command.name)).field("follows", command.follows);
  }

  void write_provided_tables(Json& json) const {
    if (OffersFileSystem<Plugin>) json.value(RUNBOARD_FILE_SYSTEM_ID);
    if (OffersSource<Plugin>) json.value(RUNBOARD_SOURCE_ID).value(RUNBOARD_REPLACING_SOURCE_ID);
    if (OffersReader<Plugin>) json.value(RUNBOARD_READER_ID);
    if (OffersGrouper<Plugin>) json.value(RUNBOARD_GROUPER_ID);
    if (OffersDeriver<Plugin>) json.value(RUNBOARD_DERIVER_ID);
    if (OffersAnnotator<Plugin>) json.value(RUNBOARD_ANNOTATOR_ID);
    if (!programs_.empty()) json.value(RUNBOARD_PROGRAM_ID);
    for (const auto& [id, table] : tables_) json.value(id);
  }

  [[nodiscard]] std::string manifest() const {
    Json json;
    json.object([&] {
      if (tab_name_ != nullptr) json.field("tab_name", tab_name_).field("tab_order", tab_order_);
      if (!uses_run_list_) json.field("run_list", false);
      if (!data_plugins_.empty()) json.field("data_plugins", data_plugins_);
      json.key("provides").array([&] { write_provided_tables(json); });
      json.field("requires", required_tables_).field("uses", used_tables_).field("secret_flags", secret_flags_);
      json.key("commands").object([&] {
        for (const Command& command : commands_) json.key(command.name).object([&] { write_command(json, command); });
      });
    });
    return json.take();
  }

  const char* name_ = "";
  const char* version_ = "0";
  const char* tab_name_ = nullptr;
  int tab_order_ = kDefaultOrder;
  bool uses_run_list_ = true;
  std::vector<const char*> data_plugins_;
  std::vector<const char*> required_tables_{RUNBOARD_HTTP_ID, RUNBOARD_PACING_ID, RUNBOARD_DATA_ID,
                                            RUNBOARD_ATTEMPTS_ID};
  std::vector<const char*> used_tables_;
  std::map<std::string_view, std::function<const void*(Plugin&)>> tables_;
  std::vector<runboard_flag> flags_;
  std::vector<const char*> secret_flags_;
  std::map<std::string_view, std::function<int(Plugin&, const Request&)>> programs_;
  std::vector<Command> commands_;
  std::vector<runboard_route> routes_;
  std::vector<std::function<void(Plugin&, Exchange&)>> handlers_;
};

// Presents a plugin class through the C ABI, and catches at every entry. Only RUNBOARD_PLUGIN uses it.
template <typename Plugin>
class Module {
 public:
  static const runboard_plugin* entry() { return &instance().descriptor_; }

 private:
  struct Instance {
    explicit Instance(Host owner) : host(owner), plugin(owner) {}
    Host host;
    Plugin plugin;
    runboard_program program{.self = this, .run = run_program};
  };

  Module() {
    Plugin::describe(description_);
    manifest_ = description_.manifest();
    descriptor_.abi_major = RUNBOARD_ABI_MAJOR;
    descriptor_.abi_minor = RUNBOARD_ABI_MINOR;
    descriptor_.name = description_.name_;
    descriptor_.version = description_.version_;
    descriptor_.manifest = manifest_.c_str();
    descriptor_.flags = description_.flags_.data();
    descriptor_.flag_count = description_.flags_.size();
    descriptor_.routes = description_.routes_.data();
    descriptor_.route_count = description_.routes_.size();
    if (runboard_embedded_assets != nullptr) descriptor_.assets = runboard_embedded_assets(&descriptor_.asset_count);
    descriptor_.create = create;
    descriptor_.destroy = [](void* self) { std::default_delete<Instance>()(&of(self)); };
    descriptor_.handle = handle;
    descriptor_.provide = provide;
    if constexpr (requires(Plugin plugin) { plugin.stop(); }) descriptor_.stop = stop;
    if constexpr (requires(Plugin plugin) { plugin.is_active(); }) descriptor_.is_active = is_active;
  }

  static const Module& instance() {
    static const Module module;
    return module;
  }

  static Instance& of(void* self) { return *static_cast<Instance*>(self); }

  static runboard_status create(const runboard_host* host, void** self, runboard_error* error) noexcept {
    const auto failure = [error](runboard_status status) {
      set_error(error, current_exception_message());
      return status;
    };
    try {
      *self = std::make_unique<Instance>(Host(*host)).release();
      return RUNBOARD_OK;
    } catch (const Decline&) {
      return failure(RUNBOARD_DECLINED);
    } catch (const FlagError&) {
      return failure(RUNBOARD_INVALID);
    } catch (...) {
      return failure(RUNBOARD_FAILED);
    }
  }

  static void stop(void* self) noexcept {
    try {
      of(self).plugin.stop();
    } catch (...) {
      of(self).host.warn("stop() failed: " + current_exception_message());
    }
  }

  static std::int32_t is_active(void* self) noexcept {
    try {
      return of(self).plugin.is_active() ? 1 : 0;
    } catch (...) {
      of(self).host.warn("is_active() failed: " + current_exception_message());
      return 0;
    }
  }

  static void handle(void* self, std::size_t route, const runboard_request* request,
                     runboard_exchange* pending) noexcept {
    const Host& host = of(self).host;
    Exchange exchange(host.table<runboard_http>(RUNBOARD_HTTP_ID), host.table<runboard_pacing>(RUNBOARD_PACING_ID),
                      *request, pending);
    exchange.guard([&] { instance().description_.handlers_.at(route)(of(self).plugin, exchange); });
  }

  static runboard_status run_program(void* self, const runboard_request* request, std::int32_t* exit_code,
                                     runboard_error* error) noexcept {
    return status_of(error, [&]() -> runboard_status {
      try {
        *exit_code = instance().description_.programs_.at(view(request->path))(of(self).plugin, Request(*request));
        return RUNBOARD_OK;
      } catch (const BadRequest& fault) {
        set_error(error, fault.what());
        return RUNBOARD_INVALID;
      }
    });
  }

  static const void* table_for_host(Plugin& plugin, std::string_view id, std::string_view url) {
    const auto table_of = [](const auto* provider) { return provider != nullptr ? &provider->table() : nullptr; };
    if constexpr (OffersFileSystem<Plugin>) {
      if (id == RUNBOARD_FILE_SYSTEM_ID) return table_of(plugin.file_system(url));
    }
    if constexpr (OffersSource<Plugin>) {
      const auto* source = plugin.source();
      if (source != nullptr && source->table_id() == id) return &source->table();
    }
    if constexpr (OffersReader<Plugin>) {
      if (id == RUNBOARD_READER_ID) return table_of(plugin.reader());
    }
    if constexpr (OffersGrouper<Plugin>) {
      if (id == RUNBOARD_GROUPER_ID) return table_of(plugin.grouper());
    }
    if constexpr (OffersDeriver<Plugin>) {
      if (id == RUNBOARD_DERIVER_ID) return table_of(plugin.deriver());
    }
    if constexpr (OffersAnnotator<Plugin>) {
      if (id == RUNBOARD_ANNOTATOR_ID) return table_of(plugin.annotator());
    }
    return nullptr;
  }

  static const void* provide(void* self, const char* id, runboard_str url) noexcept {
    try {
      if (std::string_view(id) == RUNBOARD_PROGRAM_ID) return &of(self).program;
      const auto& own_tables = instance().description_.tables_;
      if (const auto own = own_tables.find(id); own != own_tables.end()) return own->second(of(self).plugin);
      return table_for_host(of(self).plugin, id, view(url));
    } catch (...) {
      of(self).host.warn(current_exception_message());
      return nullptr;
    }
  }

  Description<Plugin> description_;
  std::string manifest_;
  runboard_plugin descriptor_{};
};

}  // namespace runboard

// Exports a plugin class as this module's plugin. Use it once, outside any namespace.
#define RUNBOARD_PLUGIN(Class) \
  extern "C" const runboard_plugin* runboard_plugin_entry() { return ::runboard::Module<Class>::entry(); }
