#include "host/commands/runtime.h"

#include <fmt/format.h>

#include <thread>

#include "host/base/startup_error.h"
#include "host/http/http_table.h"

namespace runboard::host {

Runtime::Runtime(const Options& options, Registry& plugins, Purpose purpose)
    : options_(&options), plugins_(&plugins), purpose_(purpose) {}

void Runtime::start(std::span<const Setting> settings) {
  plugins_->start(settings, services_of(logs_), RUNBOARD_SOURCE_ID);
  source_ = plugins_->provided<runboard_source>(RUNBOARD_SOURCE_ID);
  if (source_ != nullptr) sourced_ = std::make_unique<Stage>();
  plugins_->start(settings, services());
  for (const LogRoot& root : options_->roots) {
    if (is_url(root.path)) mount(root.path);
  }
}

void Runtime::require_runs() const {
  if (!options_->roots.empty() || source_ != nullptr) return;
  throw StartupError(ExitCode::kUnusableFlags, "no log directory was given; try --logdir DIR, or --help");
}

void Runtime::mount(const std::string& url) {
  if (const auto* file_system = plugins_->provided<runboard_file_system>(RUNBOARD_FILE_SYSTEM_ID, url)) {
    return remote_files_.mount(url, *file_system);
  }
  throw StartupError(
      ExitCode::kUnusableFlags,
      fmt::format("no plugin reads {}://, so {} cannot be shown; `runboard plugins list` tells which are loaded",
                  url.substr(0, url.find(':')), url));
}

std::string Runtime::location() const {
  return source_ != nullptr ? std::string(view(source_->location)) : options_->data_location;
}

void Runtime::follow(std::chrono::milliseconds reload_interval) {
  loader_.emplace(options_->roots, reload_interval, options_->cache, remote_files_, logs_.store);
  if (sourced_) source_loader_.emplace(*source_, logs_.store, sourced_->store);
}

void Runtime::load_once() {
  follow({});
  while (services().store->snapshot()->progress) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

// The loaders call into plugins, so they end after those are told to stop, and before they are destroyed.
void Runtime::shut_down() {
  if (loader_) loader_->request_stop();
  if (source_loader_) source_loader_->request_stop();
  plugins_->stop();
  if (sourced_) sourced_->scheduler.stop();
  logs_.scheduler.stop();
  source_loader_.reset();
  loader_.reset();
  plugins_->destroy();
}

Services Runtime::services_of(Stage& stage) {
  return {.options = options_,
          .store = &stage.store,
          .scheduler = &stage.scheduler,
          .remote_files = &remote_files_,
          .http = &http_table(),
          .pacing = &pacing_table(),
          .purpose = purpose_};
}

}  // namespace runboard::host
