#include "host/commands/runtime.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <thread>

#include "host/base/startup_error.h"
#include "host/http/http_table.h"
#include "host/http/local_request.h"
#include "runboard/detail/names.h"
#include "runboard/folder_walk.h"

namespace runboard::host {

Runtime::Runtime(const Options& options, Registry& plugins, Purpose purpose, std::string page_url)
    : options_(&options),
      plugins_(&plugins),
      purpose_(purpose),
      shared_{.find_table = [this](std::string_view id) { return find_table(id); },
              .ask = [this](std::string_view target) { return ask(target); },
              .annotations = AnnotationStore([&plugins] { return plugins.providers(RUNBOARD_ANNOTATOR_ID); }),
              .page_url = std::move(page_url)} {}

const void* Runtime::find_table(std::string_view id) const {
  const auto providers = plugins_->providers(id);
  return providers.empty() ? nullptr : providers.front()->table<void>(id);
}

RouteAnswer Runtime::ask(std::string_view target) {
  RouteAnswer answer;
  answer.code = ask_locally(services(), *plugins_, location(), target,
                            [&](int /*code*/, std::string_view part) { answer.body += part; });
  return answer;
}

// The stores count as loading from the start, or a plugin would take them for empty.
void Runtime::start(std::span<const Setting> settings) {
  logs_.store.set_progress(kJobs, Progress());
  plugins_->start(settings, services_of(logs_), RUNBOARD_REPLACING_SOURCE_ID);
  for (const auto& [module, source] : plugins_->provided<runboard_source>(RUNBOARD_REPLACING_SOURCE_ID)) {
    if (sourced_) {
      plugins_->note_unused(*module,
                            fmt::format("its source is not used, since {} replaces the log directories already",
                                        sources_.front().location()));
      continue;
    }
    sourced_ = std::make_unique<Stage>();
    sourced_->store.set_progress(kJobs, Progress());
    logs_.store.set_progress(kJobs, std::nullopt);
    sources_.push_back({.source = source, .producer = kFirstSource, .replaced = &logs_.store});
  }
  plugins_->start(settings, services());
  add_sources_beside();
  for (const LogRoot& root : options_->roots) {
    if (is_url(root.path)) mount(root.path);
  }
  shared_.location = lasting_location();
  shared_.has_started = true;
}

std::string Runtime::lasting_location() const {
  std::vector<std::string> places;
  for (const LogRoot& root : options_->roots) {
    std::error_code unreadable;
    std::string place = root.path;
    if (!is_url(place)) place = std::filesystem::weakly_canonical(std::filesystem::absolute(place), unreadable);
    if (unreadable) place = root.path;
    places.push_back(place.substr(0, place.find_last_not_of('/') + 1));
  }
  if (!places.empty()) return fmt::format("{}", fmt::join(places, ", "));
  return location();
}

// A source that is all there is keeps its runs' names.
void Runtime::add_sources_beside() {
  std::vector<std::pair<std::string, SourceLoader::Setup>> found;  // Each with its plugin's name.
  for (const auto& [module, source] : plugins_->provided<runboard_source>(RUNBOARD_SOURCE_ID))
    found.emplace_back(module->name(), SourceLoader::Setup{.source = source});
  for (const auto& [module, source] : plugins_->provided<runboard_on_demand_source>(RUNBOARD_ON_DEMAND_SOURCE_ID))
    found.emplace_back(module->name(), SourceLoader::Setup{.on_demand = source});
  const bool is_alone = found.size() == 1 && options_->roots.empty() && !sourced_;
  detail::DistinctNames prefixes;
  for (auto& [plugin, setup] : found) {
    const auto last_part = setup.location().substr(setup.location().find_last_of("/:") + 1);
    setup.producer = kFirstSource + sources_.size();
    if (!is_alone) setup.prefix = prefixes.take(last_part.empty() ? plugin : detail::as_name(last_part));
    sources_.push_back(std::move(setup));
  }
}

void Runtime::require_runs() const {
  if (!options_->roots.empty() || has_source()) return;
  throw StartupError(ExitCode::kUnusableFlags, "no log directory was given; try --logdir DIR, or --help");
}

void Runtime::mount(const std::string& url) {
  const auto found = plugins_->provided<runboard_file_system>(RUNBOARD_FILE_SYSTEM_ID, url);
  for (const auto& [module, file_system] : found | std::views::drop(1)) {
    plugins_->note_unused(*module, fmt::format("it does not read {}, since {} does", url, found.front().first->name()));
  }
  if (!found.empty()) return remote_files_.mount(url, *found.front().second);
  throw StartupError(
      ExitCode::kUnusableFlags,
      fmt::format("no plugin reads {}://, so {} cannot be shown; `runboard plugins list` tells which are loaded",
                  url.substr(0, url.find(':')), url));
}

std::string Runtime::location() const {
  std::vector<std::string_view> places;
  if (!sourced_ && !options_->roots.empty()) places.emplace_back(options_->data_location);
  for (const auto& each : sources_) places.push_back(each.location());
  return fmt::format("{}", fmt::join(places, ", "));
}

void Runtime::prepare_to_follow(std::chrono::milliseconds reload_interval) {
  const auto readers = [this] {
    may_read_.wait(false);
    return plugins_->readers();
  };
  cache_.emplace(options_->cache, [this] { return logs_.store.is_loading(); });
  shared_.cache = &*cache_;
  loader_.emplace(options_->roots, reload_interval, *cache_, remote_files_, readers, logs_.store);
  Store& shown = *services().store;
  for (const auto& setup : sources_) source_loaders_.emplace_back(setup, shown, shared_.experiments);
  job_loader_.emplace([this] { return plugins_->groupers(); }, [this] { return plugins_->derivers(); }, shown);
}

void Runtime::follow() {
  may_read_.test_and_set();
  may_read_.notify_all();
}

void Runtime::load_once() {
  prepare_to_follow({});
  follow();
  while (services().store->snapshot()->progress) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

// The loaders call into plugins, so they end after those are told to stop, and before they are destroyed.
void Runtime::shut_down() {
  if (loader_) loader_->request_stop();
  follow();
  for (SourceLoader& each : source_loaders_) each.request_stop();
  if (job_loader_) job_loader_->request_stop();
  plugins_->stop();
  if (sourced_) sourced_->scheduler.stop();
  logs_.scheduler.stop();
  job_loader_.reset();
  source_loaders_.clear();
  loader_.reset();
  shared_.cache = nullptr;
  cache_.reset();  // After the readers, so that it saves all that they have read.
  plugins_->destroy();
}

Services Runtime::services_of(Stage& stage) {
  return {.options = options_,
          .store = &stage.store,
          .scheduler = &stage.scheduler,
          .remote_files = &remote_files_,
          .http = &http_table(),
          .pacing = &pacing_table(),
          .shared = &shared_,
          .purpose = purpose_};
}

}  // namespace runboard::host
