#include "host/http/core_routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <random>

#include "host/base/environment.h"
#include "host/modules/listing.h"
#include "runboard/detail/id_ranges.h"

namespace runboard::host {
namespace {

// Proxies give up on a silent answer after 30 s or more.
constexpr std::chrono::seconds kLongPollTime{25};
constexpr std::chrono::seconds kWaitForAnnotators{2};

double finite_or_zero(double time) { return std::isfinite(time) ? time : 0; }

void write_attempts(Json& json, const StoredRun& run) {
  json.array([&] {
    for (const NamedAttempt& attempt : run.attempts) {
      const StoredAttempt& stored = *attempt.stored;
      json.object([&] {
        json.field("id", attempt.id).field("name", attempt.name).field("version", attempt.version());
        json.field("start_time", finite_or_zero(stored.start_time))
            .field("last_time", finite_or_zero(stored.last_time));
      });
    }
  });
}

std::string ids_of(const std::vector<RunRef>& runs) {
  std::vector<std::uint64_t> ids(runs.size());
  std::ranges::transform(runs, ids.begin(), &StoredRun::id);
  return format_id_ranges(std::move(ids));
}

void write_run(Json& json, const StoredRun& run) {
  json.object([&] {
    json.field("id", run.id).field("name", run.name).field("version", run.version);
    json.field("start_time", finite_or_zero(run.start_time)).field("last_time", finite_or_zero(run.last_time));
    if (!run.parts.empty()) json.field("parts", ids_of(run.parts));
    if (run.attempts.size() > 1) write_attempts(json.key("attempts"), run);
    json.field("damage_count", run.damage_count).key("damage").array([&] {
      for (const DamagedStretch& stretch : run.damage) {
        json.object([&] {
          json.field("file", stretch.file).field("offset", stretch.offset).field("length", stretch.length);
          json.field("reason", stretch.reason);
        });
      }
    });
  });
}

void write_progress(Json& json, const Progress& progress) {
  json.object([&] {
    json.field("bytes_done", progress.bytes_done).field("bytes_total", progress.bytes_total);
    json.field("files_done", progress.files_done).field("files_total", progress.files_total);
  });
}

void write_problems(Json& json, const StoreSnapshot& snapshot, const std::vector<ModuleRef>& modules) {
  const auto write = [&](std::string_view kind, const std::string& path, const std::string& message) {
    json.object([&] { json.field("kind", kind).field("path", path).field("message", message); });
  };
  json.array([&] {
    for (const Problem& problem : snapshot.problems) {
      constexpr std::array kKinds{"waiting", "unreadable", "skipped"};
      write(kKinds.at(static_cast<std::size_t>(problem.cause)), problem.path, problem.message);
    }
    for (const ModuleRef& module : modules) {
      if (module->state == ModuleState::kRefused) write("plugin", module->file.path.string(), module->refusal());
      const auto problem = module->plugin != nullptr ? module->plugin->problem() : "";
      if (!problem.empty()) write("failing", module->file.path.string(), problem);
    }
  });
}

}  // namespace

CoreRoutes::CoreRoutes(const Services& services, const Registry& plugins, std::string location)
    : options_(services.options),
      store_(services.store),
      plugins_(&plugins),
      scheduler_(services.scheduler),
      annotations_(&services.shared->annotations),
      experiments_(services.shared->experiments, *services.store),
      location_(std::move(location)),
      instance_(fmt::format("{:08x}", std::random_device()())) {}

CoreRoutes::Handler CoreRoutes::find(std::string_view path) {
  static const std::map<std::string_view, Handler> kRoutes{
      {"data/runs", &CoreRoutes::runs},
      {"data/environment", &CoreRoutes::environment},
      {"data/logdir", &CoreRoutes::logdir},
      {"data/plugins_listing", &CoreRoutes::plugins_listing},
      {"data/modules", &CoreRoutes::modules},
      {"data/changes", &CoreRoutes::changes},
      {"data/annotations", &CoreRoutes::annotations},
      {"data/experiments", &CoreRoutes::experiments},
      {"data/experiment_runs", &CoreRoutes::experiment_runs},
  };
  const auto found = kRoutes.find(path);
  return found == kRoutes.end() ? nullptr : found->second;
}

void CoreRoutes::runs(Exchange& exchange) const {
  const auto snapshot = store_->snapshot();
  Json json;
  json.array([&] {
    for (const StoredRun* run : experiments_.runs_of(exchange.request(), *snapshot)) json.value(run->name);
  });
  exchange.respond(std::move(json));
}

void CoreRoutes::experiments(Exchange& exchange) const { exchange.respond(experiments_.list()); }

void CoreRoutes::experiment_runs(Exchange& exchange) const {
  exchange.respond(experiments_.list_runs(exchange.request()));
}

void CoreRoutes::environment(Exchange& exchange) const {
  Json json;
  json.object([&] {
    json.field("version", version()).field("data_location", location_);
    json.field("window_title", options_->window_title);
    json.field("experiment_name", "").field("experiment_description", "").field("creation_time", 0.0);
  });
  exchange.respond(std::move(json));
}

void CoreRoutes::logdir(Exchange& exchange) const {
  Json json;
  json.object([&] { json.field("logdir", location_); });
  exchange.respond(std::move(json));
}

void CoreRoutes::plugins_listing(Exchange& exchange) const {
  exchange.respond(list_running_plugins(plugins_->modules(), options_->path_prefix));
}

void CoreRoutes::modules(Exchange& exchange) const {
  exchange.respond(modules_as_json(plugins_->modules(), plugins_->search_path()));
}

void CoreRoutes::annotations(Exchange& exchange) const {
  Json json;
  json.object([&] {
    const auto outcome = annotations_->update(*store_, kWaitForAnnotators);
    const auto revision = fmt::format("{}.{}.{}", instance_, outcome.revision, store_->snapshot()->catalog_version);
    json.field("revision", revision).field("pending", outcome.is_pending).field("failure", outcome.failure);
    if (exchange.request().param("known") == revision) return;
    json.key("annotations").array([&] {
      annotations_->for_each(*store_, [&](const runboard_job_annotation& each) {
        json.object([&] { JobAnnotation(each).write(json); });
        return true;
      });
    });
  });
  exchange.respond(std::move(json));
}

void CoreRoutes::changes(Exchange& exchange) const {
  const auto since = exchange.request().number<std::uint64_t>("since");
  if (!since || exchange.request().param("instance") != instance_) return exchange.respond(changes_since(0));
  scheduler_->on_change(*since, kLongPollTime,
                        [this, seen = *since, waiting = std::make_shared<Exchange>(std::move(exchange))](Wake /*why*/) {
                          waiting->guard([&] { waiting->respond(changes_since(seen)); });
                        });
}

Json CoreRoutes::changes_since(std::uint64_t version) const {
  const auto snapshot = store_->snapshot();
  const auto found_modules = plugins_->modules();
  const Json listing = modules_as_json(found_modules, plugins_->search_path());

  Json json;
  json.object([&] {
    json.field("instance", instance_).field("version", snapshot->version).field("catalog", snapshot->catalog_version);
    json.field("plugins", fmt::format("{:x}", std::hash<std::string>()(listing.text())));
    const Catalog::Ids& ids = snapshot->catalog->ids(snapshot->runs, snapshot->jobs);
    json.field("run_ids", ids.of_runs).key("runs").array([&] {
      const bool has_parted = snapshot->parting_version > version;
      for (const StoredRun* run : snapshot->runs.changed_since(has_parted ? 0 : version)) {
        const bool may_have_been_unlisted = run->precedence != 0;
        if (run->version > version || may_have_been_unlisted) write_run(json, *run);
      }
    });
    json.field("job_ids", ids.of_jobs).key("jobs").array([&] {
      for (const StoredRun* job : snapshot->jobs.changed_since(version)) {
        if (!job->parts.empty()) write_run(json, *job);
      }
    });
    if (snapshot->progress) {
      write_progress(json.key("loading"), *snapshot->progress);
    } else {
      json.field("loading", nullptr);
    }
    write_problems(json.key("problems"), *snapshot, found_modules);
  });
  return json;
}

}  // namespace runboard::host
