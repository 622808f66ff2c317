// What plugins run on and where their runs come from, with the order in which it must be put up and taken down.
#pragma once

#include <atomic>
#include <chrono>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "host/base/scheduler.h"
#include "host/flags/options.h"
#include "host/ingest/job_loader.h"
#include "host/ingest/loader.h"
#include "host/ingest/remote_files.h"
#include "host/ingest/source_loader.h"
#include "host/modules/registry.h"
#include "host/store/store.h"

namespace runboard::host {

class Runtime {
 public:
  Runtime(const Options& options, Registry& plugins, Purpose purpose = Purpose::kCommand, std::string page_url = "");
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime() { shut_down(); }

  // Creates the plugins, and finds a file system for each log directory that is a URL. Throws StartupError.
  void start(std::span<const Setting> settings);
  // Throws StartupError unless there is a log directory or a source.
  void require_runs() const;
  void mount(const std::string& url);

  // Those of the dashboards.
  [[nodiscard]] Services services() { return services_of(sourced_ ? *sourced_ : logs_); }
  [[nodiscard]] RemoteFiles& remote_files() { return remote_files_; }
  [[nodiscard]] bool has_source() const { return !sources_.empty(); }
  // Where the runs come from, for the user to read.
  [[nodiscard]] std::string location() const;

  // Starts every thread that loading cannot do without, so that under a limit on threads no other takes their place.
  void prepare_to_follow(std::chrono::milliseconds reload_interval);
  // Loads in the background, and looks again at that interval unless it is zero.
  void follow();
  // Reads the runs as they are now, for a command that does not follow them.
  void load_once();

  // Returns once no handler or callback is running, and none will.
  void shut_down();

 private:
  // A store, and those who wait for it to change.
  struct Stage {
    Scheduler scheduler;
    Store store{[this](std::uint64_t version) { scheduler.announce(version); }};
  };

  [[nodiscard]] Services services_of(Stage& stage);
  void add_sources_beside();
  // See location() in runboard_process.
  [[nodiscard]] std::string lasting_location() const;
  [[nodiscard]] const void* find_table(std::string_view id) const;
  [[nodiscard]] RouteAnswer ask(std::string_view target);

  const Options* options_;
  Registry* plugins_;
  Purpose purpose_;
  SharedServices shared_;
  RemoteFiles remote_files_;
  std::vector<SourceLoader::Setup> sources_;
  Stage logs_;
  std::unique_ptr<Stage> sourced_;  // If a source replaces the logs.
  std::atomic_flag may_read_;
  std::optional<Cache> cache_;
  std::optional<Loader> loader_;
  std::list<SourceLoader> source_loaders_;
  std::optional<JobLoader> job_loader_;
};

}  // namespace runboard::host
