// What a plugin can ask of the process that loaded it.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/abi.h"
#include "runboard/data.h"
#include "runboard/flag.h"
#include "runboard/interop.h"
#include "runboard/path.h"

namespace runboard {

// Why a callback is being run.
enum class Wake : std::uint8_t { kReady, kTimeout, kStopping };

enum class LoadState : std::uint8_t {
  kLoaded = RUNBOARD_LOADED,
  kLoading = RUNBOARD_LOADING,
  kIncomplete = RUNBOARD_INCOMPLETE,
};

struct RouteAnswer {
  int code = 0;
  std::string body;
};

struct LogDirectory {
  std::string_view prefix;  // Of its runs' names.
  Path path;
};

// A handle: copy it freely, and use it from any thread until the plugin is destroyed.
class Host {
 public:
  explicit Host(const runboard_host& host) : host_(&host) {}

  template <typename Value>
  [[nodiscard]] Value flag(const Flag<Value>& flag) const {
    std::vector<std::string_view> texts;
    for (const auto& pair : std::span(host_->flags, host_->flag_count)) {
      if (view(pair.name) == flag.name) texts.push_back(view(pair.value));
    }
    return detail::FlagTraits<Value>::from(texts);
  }

  [[nodiscard]] std::vector<LogDirectory> log_directories() const {
    std::vector<LogDirectory> directories;
    for (const auto& root : std::span(host_->roots, host_->root_count)) {
      directories.push_back({.prefix = view(root.name), .path = path(view(root.value))});
    }
    return directories;
  }

  // For a run's directory, or any other path or URL.
  [[nodiscard]] Path path(std::string_view text) const {
    return {std::string(text), table<runboard_files>(RUNBOARD_FILES_ID), Confinement(*host_, text)};
  }

  // This plugin's entry in --samples_per_plugin. 0 means all points.
  [[nodiscard]] std::uint64_t sample_limit(std::uint64_t if_absent = 0) const {
    return host_->sample_limit < 0 ? if_absent : static_cast<std::uint64_t>(host_->sample_limit);
  }

  // Where a port of the plugin's own should listen. Nothing means on all interfaces.
  [[nodiscard]] std::optional<std::string> listen_address() const {
    return host_->listen_address.size == 0 ? std::nullopt : std::optional(std::string(view(host_->listen_address)));
  }

  // Whether other machines can make requests, and need no token.
  [[nodiscard]] bool is_exposed() const { return host_->is_exposed != 0; }

  // False while runboard only lists plugins, inspects logs or runs a command. Open no port then, and write nothing.
  [[nodiscard]] bool is_serving() const { return host_->is_serving != 0; }

  [[nodiscard]] Snapshot snapshot() const {
    return {table<runboard_data>(RUNBOARD_DATA_ID), table<runboard_attempts>(RUNBOARD_ATTEMPTS_ID), *host_};
  }

  // For a snapshot that comes through a table.
  [[nodiscard]] Snapshot snapshot(const runboard_snapshot* lent) const {
    return {table<runboard_data>(RUNBOARD_DATA_ID), table<runboard_attempts>(RUNBOARD_ATTEMPTS_ID), lent};
  }

  // runboard_process describes these seven.
  [[nodiscard]] LoadState load_state(const Snapshot& snapshot) const {
    return static_cast<LoadState>(process().load_state(snapshot.handle()));
  }
  void announce() const { process().announce(host_); }
  void set_problem(std::string_view message) const { process().set_problem(host_, str(message)); }
  [[nodiscard]] std::string_view location() const { return view(process().location(host_)); }
  [[nodiscard]] std::string_view page_url() const { return view(process().page_url(host_)); }
  [[nodiscard]] std::string_view data_folder() const { return view(process().data_folder(host_)); }
  [[nodiscard]] RouteAnswer ask(std::string_view target) const {
    RouteAnswer answer;
    Visitor visitor([&](std::int32_t code, runboard_str body) { answer = {code, std::string(view(body))}; });
    runboard_error error{};
    const auto status = process().ask(host_, str(target), &decltype(visitor)::call, &visitor, &error);
    visitor.rethrow();
    if (status != RUNBOARD_OK) throw std::runtime_error(message_of(error));
    return answer;
  }

  [[nodiscard]] bool is_stopping() const { return host_->is_stopping(host_) != 0; }

  void info(std::string_view message) const { host_->log(host_, RUNBOARD_LOG_INFO, str(message)); }
  void warn(std::string_view message) const { host_->log(host_, RUNBOARD_LOG_WARNING, str(message)); }

  // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the host runs each callback once, which frees it.

  // Calls `job(Wake)` once on a worker thread: after the delay, or when the host stops.
  void post(std::chrono::milliseconds delay, auto job) const { host_->post(host_, clamp(delay), once(std::move(job))); }

  // Calls `then(Wake)` once on a worker thread: when Snapshot::version() has passed `seen`, the time is up, or the
  // host stops. No thread waits meanwhile.
  void on_change(std::uint64_t seen, std::chrono::milliseconds timeout, auto then) const {
    host_->on_change(host_, seen, clamp(timeout), once(std::move(then)));
  }

  // NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

  // The host's table of that id, or a running plugin's. Null if there is none.
  template <typename Table>
  [[nodiscard]] const Table* find(const char* id) const {
    return static_cast<const Table*>(host_->find(host_, id));
  }

  // The same, but it throws.
  template <typename Table>
  [[nodiscard]] const Table& table(const char* id) const {
    const auto* found = find<Table>(id);
    if (found == nullptr) throw std::runtime_error("this runboard has no table " + std::string(id));
    return *found;
  }

  // For the tables that take it.
  [[nodiscard]] const runboard_host* handle() const { return host_; }

 private:
  [[nodiscard]] const runboard_process& process() const { return table<runboard_process>(RUNBOARD_PROCESS_ID); }

  static std::uint32_t clamp(std::chrono::milliseconds time) {
    return static_cast<std::uint32_t>(
        std::clamp<std::int64_t>(time.count(), 0, std::numeric_limits<std::uint32_t>::max()));
  }

  static Wake wake_of(runboard_status status) {
    if (status == RUNBOARD_OK) return Wake::kReady;
    return status == RUNBOARD_TIMEOUT ? Wake::kTimeout : Wake::kStopping;
  }

  template <typename Callable>
  [[nodiscard]] runboard_once once(Callable callable) const {
    using Context = std::pair<Host, Callable>;
    const auto run = [](void* context, runboard_status why) noexcept {
      const std::unique_ptr<Context> owned(static_cast<Context*>(context));
      try {
        owned->second(wake_of(why));
      } catch (...) {
        owned->first.warn("a callback failed: " + current_exception_message());
      }
    };
    return {.context = std::make_unique<Context>(*this, std::move(callable)).release(), .run = run};
  }

  const runboard_host* host_;
};

}  // namespace runboard
