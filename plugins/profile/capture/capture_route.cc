#include "capture/capture_route.h"

#include <string>
#include <utility>

#include "capture/capture.h"

namespace runboard::profile {
namespace {

constexpr std::size_t kMaxCapturesAtOnce = 16;

// A capture connects to any address and writes files, and a GET is enough to start one.
void refuse_other_sites(const Request& request) {
  const auto site = request.header("sec-fetch-site").value_or("none");
  if (site == "same-origin" || site == "none") return;
  throw HttpError(403, "A page of another site cannot start a capture. Use runboard's own page, or a script.");
}

std::optional<std::string> run_in(const Catalog& catalog, const std::filesystem::path& folder) {
  for (const auto& [name, run] : catalog.runs()) {
    std::error_code ignored;
    if (run.folder.filename() == folder.filename() && equivalent(run.folder, folder, ignored)) return name;
  }
  return std::nullopt;
}

std::string result_of(const Captured& captured, const CaptureOptions& options) {
  const auto source = options.workers.size() == 1 ? options.workers.front().text()
                                                  : std::to_string(captured.worker_count) + " of " +
                                                        std::to_string(options.workers.size()) + " workers";
  auto result = "Captured " + std::to_string(options.duration.count()) + " ms from " + source + '.';
  for (const auto& warning : captured.warnings) result += ' ' + warning;
  return result;
}

}  // namespace

void CaptureRoute::answer(Exchange& exchange) {
  refuse_other_sites(exchange.request());
  CaptureOptions options(exchange.request());
  if (host_.roots().empty()) throw BadRequest("There is no log directory to save a profile in. Give --logdir.");
  const std::scoped_lock lock(mutex_);
  under_way_.remove_if(
      [](const auto& job) { return job.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  if (under_way_.size() >= kMaxCapturesAtOnce) {
    throw HttpError(429, std::to_string(kMaxCapturesAtOnce) + " captures are under way. Wait for one to end.");
  }
  under_way_.push_back(
      std::async(std::launch::async, [this, options = std::move(options), waiting = std::move(exchange)]() mutable {
        waiting.guard([&] { waiting.respond(run(options, waiting)); });
      }));
}

void CaptureRoute::stop() {
  const std::scoped_lock lock(mutex_);
  under_way_.clear();
}

Json CaptureRoute::run(const CaptureOptions& options, const Exchange& exchange) const {
  const Captured captured = capture(options, view(host_.roots().front().value), [&] {
    if (host_.is_stopping() || exchange.is_cancelled()) throw HttpError(503, "The capture was cancelled.");
  });
  Json json;
  json.object([&] {
    json.field("result", result_of(captured, options)).field("warnings", captured.warnings);
    json.field("run", run_in(*scanner_->rescan(), captured.folder));
  });
  return json;
}

}  // namespace runboard::profile
