// A plugin that has been created, with the runboard_host through which it calls us.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/lane.h"
#include "host/base/scheduler.h"
#include "host/flags/options.h"
#include "host/ingest/discovery.h"
#include "host/ingest/experiments.h"
#include "host/ingest/remote_files.h"
#include "host/modules/annotation_store.h"
#include "host/modules/descriptor.h"
#include "host/platform/crash_report.h"
#include "host/store/store.h"
#include "runboard/abi.h"

namespace runboard::host {

// What the process is for. See is_serving and is_exposed in runboard_host.
enum class Purpose : std::uint8_t { kCommand, kServing, kServingStrangers };

// How plugins reach each other and the page.
struct SharedServices {
  std::function<const void*(std::string_view id)> find_table;
  std::function<RouteAnswer(std::string_view target)> ask;
  AnnotationStore annotations;
  std::string page_url;
  Experiments experiments{};
  std::string location{};  // It is set before `has_started` is.
  std::atomic<bool> has_started = false;
  std::atomic<Cache*> cache = nullptr;  // While logs are being followed.
};

// What plugins are given. It outlives them.
struct Services {
  const Options* options;
  Store* store;
  Scheduler* scheduler;
  const RemoteFiles* remote_files;
  const runboard_http* http;
  const runboard_pacing* pacing;
  SharedServices* shared;
  Purpose purpose;
};

// Whether this host offers a table of that id.
[[nodiscard]] bool has_table(std::string_view id);

// What create() said, if it was not RUNBOARD_OK.
struct CreateError : std::runtime_error {
  CreateError(runboard_status why, const std::string& message) : std::runtime_error(message), status(why) {}
  runboard_status status;
};

class RunningPlugin {
 public:
  RunningPlugin(PluginDescriptor descriptor, const FlagValues& own_flags, Services services);
  RunningPlugin(const RunningPlugin&) = delete;
  RunningPlugin& operator=(const RunningPlugin&) = delete;
  // Every handler and callback must have returned.
  ~RunningPlugin();

  // Throws CreateError. The object must be kept even then, as the plugin may have left callbacks that use it.
  void create();
  // From now on it is told that the host is stopping.
  void warn_of_stop() { is_stopping_ = true; }
  // Only the first call counts.
  void stop();

  [[nodiscard]] static RunningPlugin& of(const runboard_host* host);
  [[nodiscard]] const Services& services() const { return services_; }
  [[nodiscard]] const PluginDescriptor& descriptor() const { return descriptor_; }

  [[nodiscard]] bool is_warned_of_stop() const { return is_stopping_; }

  // Null unless it provides a table of that id.
  [[nodiscard]] const void* provide(const char* id, std::string_view url) const;
  // The same for a table that it has one of, and gave when it was created.
  template <typename Table>
  [[nodiscard]] const Table* table(std::string_view id) const {
    const auto found = tables_.find(id);
    return found != tables_.end() ? static_cast<const Table*>(found->second) : nullptr;
  }
  [[nodiscard]] const PluginReader* reader() const { return reader_.table != nullptr ? &reader_ : nullptr; }

  // These two call its runboard_annotator and its runboard_program, which it must have.
  runboard_status annotate(const runboard_snapshot& snapshot, std::uint64_t since, const runboard_annotation_sink& sink,
                           runboard_error& error) const;
  runboard_status run_program(const runboard_request& request, std::int32_t& exit_code, runboard_error& error) const;

  // See runboard_process.
  void set_problem(std::string_view message);
  [[nodiscard]] std::string problem() const;

  // If the plugin does not answer in time, its last answer counts.
  [[nodiscard]] bool is_active();

  // Throws HttpError if too many requests wait for its handlers.
  void refuse_if_swamped();
  // These two take a thread of the scheduler's, and may leave the call for another one to make.
  void handle(std::size_t route, const runboard_request& request, runboard_exchange* exchange);
  void call_back(runboard_once callback, runboard_status why);
  // Returns at once.
  void continue_stream(runboard_once then);

 private:
  using Texts = std::vector<std::pair<std::string, std::string>>;

  struct HostTable : runboard_host {
    RunningPlugin* owner;
  };

  PluginDescriptor descriptor_;
  Services services_;
  Texts flags_;
  Texts roots_;
  std::string listen_address_;
  std::vector<runboard_pair> flag_views_;
  std::vector<runboard_pair> root_views_;
  HostTable table_{};
  const CrashSuspect* suspect_;
  // Apart, since a handler may wait for a callback.
  Lane handlers_;
  Lane callbacks_;
  Lane streams_;
  std::mutex activity_mutex_;
  std::future<void> activity_question_;
  std::atomic<bool> was_active_ = false;
  std::promise<bool> creation_;
  std::shared_future<bool> has_started_ = creation_.get_future();
  bool is_created_ = false;
  std::atomic<bool> is_stopping_ = false;
  bool is_stopped_ = false;
  void* self_ = nullptr;
  PluginReader reader_{};
  std::map<std::string_view, const void*> tables_;
  mutable std::mutex problem_mutex_;
  std::string problem_;
};

}  // namespace runboard::host
