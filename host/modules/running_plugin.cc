#include "host/modules/running_plugin.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/log.h"
#include "host/modules/data_table.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

Scheduler& scheduler_of(const runboard_host* host) { return *RunningPlugin::of(host).services().scheduler; }

Scheduler::Callback as_callback(runboard_once once) {
  return [once](Wake why) {
    if (why == Wake::kReady) return once.run(once.context, RUNBOARD_OK);
    once.run(once.context, why == Wake::kTimeout ? RUNBOARD_TIMEOUT : RUNBOARD_CANCELLED);
  };
}

const void* find(const runboard_host* host, const char* id) noexcept {
  const std::string_view wanted = id;
  if (wanted == RUNBOARD_HTTP_ID) return RunningPlugin::of(host).services().http;
  if (wanted == RUNBOARD_DATA_ID) return &data_table();
  if (wanted == RUNBOARD_ATTEMPTS_ID) return &attempts_table();
  return wanted == RUNBOARD_FILES_ID ? &RunningPlugin::of(host).services().remote_files->table() : nullptr;
}

void log(const runboard_host* host, std::int32_t level, runboard_str message) noexcept {
  const auto line = fmt::format("{}: {}", RunningPlugin::of(host).descriptor().name, view(message));
  (level >= RUNBOARD_LOG_WARNING ? log_warning : log_note)(line);
}

void post(const runboard_host* host, std::uint32_t delay_ms, runboard_once job) noexcept {
  scheduler_of(host).after(std::chrono::milliseconds(delay_ms), as_callback(job));
}

void on_change(const runboard_host* host, std::uint64_t seen, std::uint32_t timeout_ms, runboard_once then) noexcept {
  scheduler_of(host).on_change(seen, std::chrono::milliseconds(timeout_ms), as_callback(then));
}

std::int32_t is_stopping(const runboard_host* host) noexcept {
  return RunningPlugin::of(host).is_warned_of_stop() ? 1 : 0;
}

}  // namespace

bool has_table(std::string_view id) {
  return id == RUNBOARD_HTTP_ID || id == RUNBOARD_DATA_ID || id == RUNBOARD_ATTEMPTS_ID || id == RUNBOARD_FILES_ID;
}

RunningPlugin::RunningPlugin(PluginDescriptor descriptor, const FlagValues& own_flags, Services services)
    : descriptor_(std::move(descriptor)), services_(services) {
  const Options& options = *services.options;
  for (const FlagValues* values : {&options.flags, &own_flags}) {
    for (const FlagValue& value : values->all()) flags_.emplace_back(value.name, value.text);
  }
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
  runboard_error error{};
  const auto status = descriptor_.raw->create(&table_, &self_, &error);
  is_created_ = status == RUNBOARD_OK;
  if (is_created_) return;
  const auto message = message_of(error);
  throw CreateError(status, message.empty() ? "it gave no reason" : message);
}

void RunningPlugin::stop() {
  if (is_created_ && !std::exchange(is_stopped_, true) && descriptor_.raw->stop != nullptr)
    descriptor_.raw->stop(self_);
}

const RunningPlugin& RunningPlugin::of(const runboard_host* host) {
  return *static_cast<const HostTable*>(host)->owner;  // NOLINT(*-static-cast-downcast): we hand out no other kind.
}

const void* RunningPlugin::provide(const char* id, std::string_view url) const {
  return descriptor_.provides(id) ? descriptor_.raw->provide(self_, id, str(url)) : nullptr;
}

bool RunningPlugin::is_active() const {
  if (descriptor_.raw->is_active != nullptr) return descriptor_.raw->is_active(self_) != 0;
  const auto snapshot = services_.store->snapshot();
  return std::ranges::any_of(descriptor_.data_plugins, [&](const auto& name) { return snapshot->has_data_for(name); });
}

void RunningPlugin::handle(std::size_t route, const runboard_request& request, runboard_exchange* exchange) const {
  descriptor_.raw->handle(self_, route, &request, exchange);
}

}  // namespace runboard::host
