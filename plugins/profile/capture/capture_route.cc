#include "capture/capture_route.h"

#include <algorithm>
#include <string>
#include <utility>

#include "capture/capture.h"

namespace runboard::profile {
namespace {

constexpr std::size_t kMaxCapturesAtOnce = 16;

std::filesystem::path first_local(const std::vector<LogDirectory>& directories) {
  for (const auto& [prefix, path] : directories) {
    if (path.remote() == nullptr) return path.text();
  }
  return {};
}

std::optional<std::string> run_in(const Catalog& catalog, const std::filesystem::path& folder) {
  for (const auto& [name, run] : catalog.runs()) {
    std::error_code ignored;
    if (run.folder.name() == folder.filename() && equivalent(run.folder.text(), folder, ignored)) return name;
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

std::vector<std::string> allowed_addresses(const Host& host) {
  std::vector<std::string> patterns;
  for (const auto& list : host.flag(kAllowedAddresses)) {
    for (const auto entry : split(list, ',')) {
      if (entry.find(':') == std::string_view::npos) {
        throw FlagError(kAllowedAddresses, in_quotes(entry) + " needs a port, as in localhost:6009 or 10.0.0.*:*");
      }
      patterns.push_back(lower_case(trim(entry)));
    }
  }
  return patterns;
}

CaptureRoute::CaptureRoute(Host host, std::vector<std::string> allowed, Scanner& scanner)
    : host_(host), allowed_(std::move(allowed)), logdir_(first_local(host.log_directories())), scanner_(&scanner) {}

void CaptureRoute::check_allowed(const Address& worker) const {
  if (allowed_.empty() && !host_.is_exposed()) return;
  if (std::ranges::any_of(allowed_, [&](const std::string& pattern) { return worker.matches(pattern); })) return;
  throw HttpError(
      403, std::string(allowed_.empty() ? "runboard is open to the network without a token, so it" : "runboard") +
               " captures only from the addresses in --" + kAllowedAddresses.name + ", and " + worker.text() +
               " is not among them.");
}

void CaptureRoute::answer(Exchange& exchange) {
  CaptureOptions options(exchange.request());
  for (const Address& worker : options.workers) check_allowed(worker);
  if (logdir_.empty())
    throw BadRequest("There is no log directory on a disk to save a profile in. Add one with --logdir.");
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
  const Captured captured = capture(options, logdir_, [&] {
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
