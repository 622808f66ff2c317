#include "host/modules/annotation_store.h"

#include <fmt/format.h>

#include <bit>
#include <span>
#include <utility>

#include "host/modules/running_plugin.h"
#include "host/store/snapshot_handle.h"
#include "runboard/json_reader.h"

namespace runboard::host {
namespace {

// Whether a job has died depends on the time, too.
constexpr std::chrono::seconds kAnnotationsStayFresh{1};

bool has_sound_details(const runboard_annotation& annotation) {
  return annotation.details.size == 0 || json::parse(fmt::format("{{{}}}", view(annotation.details))).IsObject();
}

bool says_the_same(const Annotation& one, const Annotation& other) {
  const auto fields = [](const Annotation& each) {
    return std::tuple(std::tie(each.kind, each.severity, each.text, each.tag, each.step),
                      std::bit_cast<std::uint64_t>(each.wall_time), std::string_view(each.details.text()));
  };
  return fields(one) == fields(other);
}

struct AnnotatedAttempt {
  std::string_view source;
  std::size_t source_order;
  const StoredRun* job;
  const NamedAttempt* attempt;
  std::shared_ptr<const std::vector<Annotation>> annotations;
};

bool visit_all(const AnnotatedAttempt& found, const AnnotationStore::Visit& visit) {
  const auto number = static_cast<std::uint64_t>(found.attempt - found.job->attempts.data()) + 1;
  return std::ranges::all_of(*found.annotations, [&](const Annotation& annotation) {
    runboard_job_annotation shown{.source = str(found.source),
                                  .job = str(found.job->name),
                                  .attempt = str(found.attempt->name),
                                  .attempt_id = found.attempt->id,
                                  .attempt_number = number,
                                  .annotation = annotation.plain()};
    // What went wrong before the script was run again has been dealt with.
    if (number < found.job->attempts.size())
      shown.annotation.severity = std::min<std::int32_t>(shown.annotation.severity, RUNBOARD_NOTICE);
    return visit(shown);
  });
}

}  // namespace

// The sink of one call.
struct AnnotationStore::Call {
  static runboard_status replace(void* self, runboard_str name, const runboard_annotation* given,
                                 std::size_t count) noexcept {
    runboard_error unread{};
    return status_of(&unread, [&] { return static_cast<Call*>(self)->take(view(name), {given, count}); });
  }

  runboard_status take(std::string_view name, std::span<const runboard_annotation> given) {
    if (plugin->is_warned_of_stop()) return RUNBOARD_CANCELLED;
    if (!std::ranges::all_of(given, has_sound_details)) return RUNBOARD_INVALID;
    const NamedAttempt* attempt = snapshot.state->attempt_named(name).second;
    if (attempt == nullptr) return RUNBOARD_OK;
    auto copies = std::make_shared<std::vector<Annotation>>(given.size());
    std::ranges::transform(given, copies->begin(), Annotation::copy_of);
    batches[attempt->id] = std::move(copies);
    return RUNBOARD_OK;
  }

  const RunningPlugin* plugin;
  runboard_snapshot snapshot;
  std::map<std::uint64_t, Batch> batches{};
};

AnnotationStore::Outcome AnnotationStore::update(const Store& store, std::chrono::milliseconds wait) {
  const auto plugins = find_annotators_();
  const auto version = store.snapshot()->version;
  const auto began = Clock::now();
  std::unique_lock lock(mutex_);
  Outcome outcome;
  outcome.is_pending = !has_returned_.wait_for(
      lock, wait, [&] { return start_stale(plugins, store, version, began - kAnnotationsStayFresh); });

  if (outcome.is_pending && wait.count() > 0) {
    // Under a limit on threads, no other may ever be free.
    lock.unlock();
    for (RunningPlugin* plugin : plugins) ask(*plugin, store);
    lock.lock();
  }

  for (RunningPlugin* plugin : plugins) {
    if (!annotators_[plugin].failure.empty()) outcome.failure = annotators_[plugin].failure;
  }
  outcome.revision = revision_;
  return outcome;
}

void AnnotationStore::for_each(const Store& store, const Visit& visit) {
  const auto plugins = find_annotators_();
  std::unique_lock lock(mutex_);
  const auto snapshot = store.snapshot();
  std::vector<AnnotatedAttempt> found;
  for (std::size_t order = 0; order < plugins.size(); ++order) {
    for (const auto& [id, batch] : annotators_[plugins[order]].by_attempt) {
      const auto [job, attempt] = snapshot->attempt_with_id(id);
      if (job != nullptr) found.push_back({plugins[order]->descriptor().name, order, job, attempt, batch});
    }
  }
  lock.unlock();

  std::ranges::sort(found, {}, [](const AnnotatedAttempt& each) {
    return std::tuple(std::string_view(each.job->name), each.source_order, each.attempt);
  });
  for (const AnnotatedAttempt& each : found) {
    if (!visit_all(each, visit)) break;
  }
}

bool AnnotationStore::start_stale(const std::vector<RunningPlugin*>& plugins, const Store& store, std::uint64_t version,
                                  Clock::time_point since) {
  bool are_fresh = true;
  for (RunningPlugin* plugin : plugins) {
    Annotator& annotator = annotators_[plugin];
    if (annotator.asked_version >= version && annotator.returned >= since) continue;
    are_fresh = false;
    if (annotator.activity != Activity::kIdle) continue;
    // On a thread of its own, so that one that hangs holds up neither the reader nor the others.
    plugin->services().scheduler->post([this, plugin, &store] { ask(*plugin, store); });
    annotator.activity = Activity::kQueued;
  }
  return are_fresh;
}

void AnnotationStore::ask(RunningPlugin& plugin, const Store& store) {
  Call call{.plugin = &plugin, .snapshot = {store.snapshot()}};
  std::unique_lock lock(mutex_);
  Annotator& annotator = annotators_[&plugin];
  if (annotator.activity != Activity::kQueued) return;
  annotator.activity = Activity::kRunning;
  // A run that has left a job is a job again, and has not changed by that.
  const auto since = call.snapshot.state->parting_version > annotator.sound_version ? 0 : annotator.sound_version;
  lock.unlock();

  const runboard_annotation_sink sink{.self = &call, .replace = Call::replace};
  runboard_error error{};
  const bool has_succeeded = plugin.annotate(call.snapshot, since, sink, error) == RUNBOARD_OK;
  const StoreSnapshot& snapshot = *call.snapshot.state;

  lock.lock();
  if (snapshot.catalog_version > since) {
    std::erase_if(annotator.by_attempt,
                  [&](const auto& each) { return snapshot.attempt_with_id(each.first).first == nullptr; });
  }
  for (auto& [id, batch] : call.batches) {
    const auto known = annotator.by_attempt.extract(id);
    if (known ? !std::ranges::equal(*known.mapped(), *batch, says_the_same) : !batch->empty()) ++revision_;
    if (!batch->empty()) annotator.by_attempt.emplace(id, std::move(batch));
  }
  annotator.failure =
      has_succeeded ? "" : fmt::format("the plugin {} failed: {}", plugin.descriptor().name, message_of(error));
  if (has_succeeded) annotator.sound_version = snapshot.version;
  annotator.asked_version = snapshot.version;
  annotator.returned = Clock::now();
  annotator.activity = Activity::kIdle;
  has_returned_.notify_all();
}

}  // namespace runboard::host
