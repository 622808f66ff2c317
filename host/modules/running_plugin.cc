#include "host/modules/running_plugin.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "host/base/log.h"
#include "host/base/threads.h"
#include "host/modules/data_table.h"
#include "host/modules/log_files_table.h"
#include "host/modules/process_table.h"
#include "host/modules/results_table.h"
#include "runboard/http.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

Scheduler& scheduler_of(const runboard_host* host) { return *RunningPlugin::of(host).services().scheduler; }

Scheduler::Callback as_callback(const runboard_host* host, runboard_once once) {
  return [&plugin = RunningPlugin::of(host), once](Wake why) {
    if (why == Wake::kReady) return plugin.call_back(once, RUNBOARD_OK);
    plugin.call_back(once, why == Wake::kTimeout ? RUNBOARD_TIMEOUT : RUNBOARD_CANCELLED);
  };
}

// The host asks for these once for each URL, or chooses among them.
bool is_chosen_at_start(std::string_view id) {
  return id == RUNBOARD_FILE_SYSTEM_ID || id == RUNBOARD_SOURCE_ID || id == RUNBOARD_ON_DEMAND_SOURCE_ID ||
         id == RUNBOARD_REPLACING_SOURCE_ID;
}

using FindTable = const void* (*)(const Services& services);

const std::map<std::string_view, FindTable>& own_tables() {
  static const std::map<std::string_view, FindTable> kTables{
      {RUNBOARD_HTTP_ID, [](const Services& services) -> const void* { return services.http; }},
      {RUNBOARD_PACING_ID, [](const Services& services) -> const void* { return services.pacing; }},
      {RUNBOARD_FILES_ID, [](const Services& services) -> const void* { return &services.remote_files->table(); }},
      {RUNBOARD_DATA_ID, [](const Services&) -> const void* { return &data_table(); }},
      {RUNBOARD_ATTEMPTS_ID, [](const Services&) -> const void* { return &attempts_table(); }},
      {RUNBOARD_LOG_FILES_ID, [](const Services&) -> const void* { return &log_files_table(); }},
      {RUNBOARD_ANNOTATIONS_ID, [](const Services&) -> const void* { return &annotations_table(); }},
      {RUNBOARD_RESULTS_ID, [](const Services&) -> const void* { return &results_table(); }},
      {RUNBOARD_PROCESS_ID, [](const Services&) -> const void* { return &process_table(); }}};
  return kTables;
}

const void* find(const runboard_host* host, const char* id) noexcept {
  const Services& services = RunningPlugin::of(host).services();
  const auto own = own_tables().find(id);
  return own != own_tables().end() ? own->second(services) : services.shared->find_table(id);
}

void log(const runboard_host* host, std::int32_t level, runboard_str message) noexcept {
  const auto line = fmt::format("{}: {}", RunningPlugin::of(host).descriptor().name, view(message));
  if (level >= RUNBOARD_LOG_WARNING) {
    log_warning(line);
  } else {
    log_note(line);
  }
}

void post(const runboard_host* host, std::uint32_t delay_ms, runboard_once job) noexcept {
  scheduler_of(host).after(std::chrono::milliseconds(delay_ms), as_callback(host, job));
}

void on_change(const runboard_host* host, std::uint64_t seen, std::uint32_t timeout_ms, runboard_once then) noexcept {
  scheduler_of(host).on_change(seen, std::chrono::milliseconds(timeout_ms), as_callback(host, then));
}

std::int32_t is_stopping(const runboard_host* host) noexcept {
  return RunningPlugin::of(host).is_warned_of_stop() ? 1 : 0;
}

}  // namespace

bool has_table(std::string_view id) { return own_tables().contains(id); }

RunningPlugin::RunningPlugin(PluginDescriptor descriptor, const FlagValues& own_flags, Services services)
    : descriptor_(std::move(descriptor)),
      services_(services),
      suspect_(&CrashSuspect::add(descriptor_.name, std::bit_cast<const void*>(descriptor_.raw->create))),
      handlers_(services.scheduler->pool(), kMaxRunningCalls),
      callbacks_(services.scheduler->pool(), kMaxRunningCalls),
      streams_(services.scheduler->pool(), kMaxRunningStreams) {
  const Options& options = *services.options;
  for (const FlagValues* values : {&options.flags, &own_flags}) {
    for (const FlagValue& value : values->all()) flags_.emplace_back(value.name, value.text);
  }
  reader_.identity = descriptor_.name + ' ' + descriptor_.version;
  for (const FlagValue& value : own_flags.all()) reader_.identity += fmt::format(" --{}={}", value.name, value.text);
  for (const LogRoot& root : options.roots) roots_.emplace_back(root.prefix, root.path);
  listen_address_ = options.listen.host.value_or("");
  flag_views_ = as_pairs(flags_);
  root_views_ = as_pairs(roots_);
  const auto limit = options.sample_limits.find(descriptor_.name);
  table_ = {{.abi_major = RUNBOARD_ABI_MAJOR,
             .abi_minor = RUNBOARD_ABI_MINOR,
             .flags = flag_views_.data(),
             .flag_count = flag_views_.size(),
             .roots = root_views_.data(),
             .root_count = root_views_.size(),
             .sample_limit = limit == options.sample_limits.end() ? -1 : limit->second,
             .listen_address = str(listen_address_),
             .is_exposed = services.purpose == Purpose::kServingStrangers ? 1 : 0,
             .is_serving = services.purpose == Purpose::kCommand ? 0 : 1,
             .find = find,
             .log = log,
             .post = post,
             .on_change = on_change,
             .is_stopping = is_stopping},
            this};
}

RunningPlugin::~RunningPlugin() {
  if (is_created_ && descriptor_.raw->destroy != nullptr) descriptor_.raw->destroy(self_);
}

void RunningPlugin::create() {
  const CrashSuspect::Call call(*suspect_);
  runboard_error error{};
  const auto status = descriptor_.raw->create(&table_, &self_, &error);
  is_created_ = status == RUNBOARD_OK;
  creation_.set_value(is_created_);
  if (is_created_) {
    for (const std::string& id : descriptor_.provided_tables) {
      if (!is_chosen_at_start(id)) tables_.emplace(id, provide(id.c_str(), ""));
    }
    reader_.table = table<runboard_reader>(RUNBOARD_READER_ID);
    return;
  }
  const auto message = with_memory_limit(message_of(error));
  throw CreateError(status, message.empty() ? "it gave no reason" : message);
}

void RunningPlugin::stop() {
  if (!is_created_) return;
  const bool was_stopped = std::exchange(is_stopped_, true);
  if (!was_stopped && descriptor_.raw->stop != nullptr) descriptor_.raw->stop(self_);
}

RunningPlugin& RunningPlugin::of(const runboard_host* host) {
  return *static_cast<const HostTable*>(host)->owner;  // NOLINT(*-static-cast-downcast): we hand out no other kind.
}

const void* RunningPlugin::provide(const char* id, std::string_view url) const {
  return descriptor_.provides(id) ? descriptor_.raw->provide(self_, id, str(url)) : nullptr;
}

runboard_status RunningPlugin::annotate(const runboard_snapshot& snapshot, std::uint64_t since,
                                        const runboard_annotation_sink& sink, runboard_error& error) const {
  const CrashSuspect::Call call(*suspect_);
  const auto* annotator = table<runboard_annotator>(RUNBOARD_ANNOTATOR_ID);
  return annotator->annotate(annotator->self, &snapshot, since, &sink, &error);
}

runboard_status RunningPlugin::run_program(const runboard_request& request, std::int32_t& exit_code,
                                           runboard_error& error) const {
  const CrashSuspect::Call call(*suspect_);
  const auto* program = table<runboard_program>(RUNBOARD_PROGRAM_ID);
  return program->run(program->self, &request, &exit_code, &error);
}

void RunningPlugin::set_problem(std::string_view message) {
  {
    const std::scoped_lock lock(problem_mutex_);
    if (problem_ == message) return;
    problem_ = message;
  }
  if (!message.empty()) log_warning(message);
  services_.store->touch();
}

std::string RunningPlugin::problem() const {
  const std::scoped_lock lock(problem_mutex_);
  return problem_;
}

bool RunningPlugin::is_active() {
  if (descriptor_.raw->is_active == nullptr) {
    if (descriptor_.raw->route_count == 0 && !tables_.empty()) return true;
    const auto snapshot = services_.store->snapshot();
    return std::ranges::any_of(descriptor_.data_plugins,
                               [&](const auto& name) { return snapshot->has_data_for(name); });
  }
  // It is asked on another thread, as it may need a lock that a hung handler holds.
  const std::scoped_lock lock(activity_mutex_);
  const bool is_overdue =
      activity_question_.valid() && activity_question_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (is_overdue) return was_active_;
  const auto question = std::make_shared<std::packaged_task<void()>>([this] {
    const CrashSuspect::Call call(*suspect_);
    was_active_ = descriptor_.raw->is_active(self_) != 0;
  });
  activity_question_ = question->get_future();
  services_.scheduler->post([question] { (*question)(); });
  activity_question_.wait_for(kActivityTimeout);
  return was_active_;
}

void RunningPlugin::refuse_if_swamped() {
  if (handlers_.waiting_count() < kMaxWaitingRequests) return;
  throw HttpError(503, fmt::format(R"(the plugin "{}" is not keeping up: {} requests wait for it, which is the limit)",
                                   descriptor_.name, kMaxWaitingRequests));
}

void RunningPlugin::handle(std::size_t route, const runboard_request& request, runboard_exchange* exchange) {
  handlers_.run([this, route, &request, exchange] {
    if (is_stopping_) return services_.http->fail(exchange, 503, str("runboard is stopping"));
    const CrashSuspect::Call call(*suspect_);
    descriptor_.raw->handle(self_, route, &request, exchange);
  });
}

// A callback of a plugin whose constructor has thrown would use an object that is gone. The wait for that outcome is
// bounded, since a constructor may itself wait for a callback.
void RunningPlugin::call_back(runboard_once callback, runboard_status why) {
  if (has_started_.wait_for(kCallbackHoldTime) == std::future_status::ready && !has_started_.get()) return;
  callbacks_.run([this, callback, why] {
    const CrashSuspect::Call call(*suspect_);
    callback.run(callback.context, why);
  });
}

void RunningPlugin::continue_stream(runboard_once then) {
  streams_.post([this, then] {
    const CrashSuspect::Call call(*suspect_);
    then.run(then.context, RUNBOARD_OK);
  });
}

}  // namespace runboard::host
