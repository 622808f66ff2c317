#include "host/modules/process_table.h"

#include <algorithm>

#include "host/base/environment.h"
#include "host/modules/running_plugin.h"
#include "host/platform/child_process.h"
#include "host/store/snapshot_handle.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

const Services& services_of(const runboard_host* host) { return RunningPlugin::of(host).services(); }

std::int32_t load_state(const runboard_snapshot* snapshot) noexcept {
  if (snapshot->state->progress) return RUNBOARD_LOADING;
  const auto unreadable = std::ranges::count(snapshot->state->problems, Problem::Cause::kUnreadable, &Problem::cause);
  return unreadable > 0 ? RUNBOARD_INCOMPLETE : RUNBOARD_LOADED;
}

void announce(const runboard_host* host) noexcept { services_of(host).store->touch(); }

void set_problem(const runboard_host* host, runboard_str message) noexcept {
  RunningPlugin::of(host).set_problem(view(message));
}

runboard_str location_of_logs(const runboard_host* host) noexcept {
  const SharedServices& shared = *services_of(host).shared;
  return shared.has_started ? str(shared.location) : runboard_str{};
}

runboard_str page_url(const runboard_host* host) noexcept { return str(services_of(host).shared->page_url); }

runboard_str data_folder(const runboard_host* /*host*/) noexcept {
  static const std::string kFolder = user_directory("XDG_DATA_HOME", ".local/share").value_or("");
  return str(kFolder);
}

runboard_status ask_route(const runboard_host* host, runboard_str target,
                          runboard_status (*visit)(void*, std::int32_t, runboard_str), void* context,
                          runboard_error* error) noexcept {
  return status_of(error, [&] {
    const RouteAnswer answer = services_of(host).shared->ask(view(target));
    return visit(context, answer.code, str(answer.body));
  });
}

runboard_status start_shell(runboard_str command, std::int32_t input, std::int32_t output, std::int32_t* pid,
                            runboard_error* error) noexcept {
  return status_of(error, [&] {
    *pid = spawn({.program = "/bin/sh",
                  .arguments = {"-c", std::string(view(command))},
                  .input = input,
                  .output = output,
                  .is_detached = true});
    return RUNBOARD_OK;
  });
}

runboard_status read_all_annotations(const runboard_host* host, std::uint32_t wait_ms,
                                     runboard_status (*visit)(void*, const runboard_job_annotation*), void* context,
                                     runboard_error* error) noexcept {
  return status_of(error, [&]() -> runboard_status {
    const Services& services = services_of(host);
    runboard_status status = RUNBOARD_OK;
    AnnotationStore& annotations = services.shared->annotations;
    const auto outcome = annotations.update(*services.store, std::chrono::milliseconds(wait_ms));
    annotations.for_each(*services.store, [&](const runboard_job_annotation& each) {
      status = visit(context, &each);
      return status == RUNBOARD_OK;
    });
    if (status != RUNBOARD_OK) return status;
    if (outcome.is_pending) return RUNBOARD_TIMEOUT;
    set_error(error, outcome.failure);
    return outcome.failure.empty() ? RUNBOARD_OK : RUNBOARD_FAILED;
  });
}

}  // namespace

const runboard_process& process_table() {
  static constexpr runboard_process kTable{.load_state = load_state,
                                           .announce = announce,
                                           .set_problem = set_problem,
                                           .location = location_of_logs,
                                           .page_url = page_url,
                                           .data_folder = data_folder,
                                           .ask = ask_route,
                                           .start_shell = start_shell};
  return kTable;
}

const runboard_annotations& annotations_table() {
  static constexpr runboard_annotations kTable{.read = read_all_annotations};
  return kTable;
}

}  // namespace runboard::host
