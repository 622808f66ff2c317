#include "capture/options.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace runboard::profile {
namespace {

constexpr std::int64_t kMaxMilliseconds = 3'600'000;
constexpr std::int64_t kMaxRetries = 100;
constexpr std::size_t kMaxWorkers = 256;

struct Bounds {
  std::int64_t initial = 0;
  std::int64_t min = 0;
  std::int64_t max = 0;
};

// Forms send the fields that were left blank too.
std::string_view text_of(const Request& request, std::string_view name) {
  return trim(request.param(name).value_or(""));
}

std::int64_t number_of(const Request& request, std::string_view name, Bounds bounds) {
  const auto text = text_of(request, name);
  const auto number = text.empty() ? bounds.initial : parse_number<std::int64_t>(text);
  if (number && *number >= bounds.min && *number <= bounds.max) return *number;
  throw BadRequest("the parameter " + in_quotes(name) + " must be a whole number from " + std::to_string(bounds.min) +
                   " to " + std::to_string(bounds.max) + ", not " + in_quotes(text));
}

std::optional<bool> truth_of(const Request& request, std::string_view name) {
  const auto text = lower_case(text_of(request, name));
  if (text.empty()) return std::nullopt;
  if (text == "true" || text == "1") return true;
  if (text == "false" || text == "0") return false;
  throw BadRequest("the parameter " + in_quotes(name) + " must be true or false, not " + in_quotes(text));
}

// One without a port has that of the first.
void add_workers(std::vector<Address>& workers, std::string_view list) {
  for (const auto text : split(list, ',')) {
    if (trim(text).empty()) continue;
    const auto address = Address::parse(text, workers.empty() ? std::nullopt : std::optional(workers.front().port));
    if (!address) {
      const auto limit = ", with a host of at most " + std::to_string(kMaxNameLength) + " characters";
      throw BadRequest(in_quotes(trim(text)) + " is not an address. Give HOST:PORT, such as localhost:6009" +
                       (text.size() > kMaxNameLength ? limit : "") + '.');
    }
    // Two that would share a file differ only in how they are written.
    if (std::ranges::count(workers, address->file_stem(), &Address::file_stem) == 0) workers.push_back(*address);
    if (workers.size() > kMaxWorkers) {
      throw BadRequest("One capture can have at most " + std::to_string(kMaxWorkers) + " workers.");
    }
  }
}

std::vector<Address> workers_of(const Request& request) {
  if (truth_of(request, "is_tpu_name").value_or(false)) {
    throw BadRequest(
        "runboard cannot look up a TPU by its name. Give the TPU's address as service_addr, such as 10.0.0.2:8466, "
        "and leave out is_tpu_name.");
  }
  std::vector<Address> workers;
  add_workers(workers, text_of(request, "service_addr"));
  if (workers.empty()) throw BadRequest("Give the profiler server's address as service_addr, such as localhost:6009.");
  add_workers(workers, text_of(request, "worker_list"));
  return workers;
}

}  // namespace

CaptureOptions::CaptureOptions(const Request& request)
    : workers(workers_of(request)),
      duration(number_of(request, "duration", {.initial = 1000, .min = 1, .max = kMaxMilliseconds})),
      delay(number_of(request, "delay", {.initial = 0, .max = kMaxMilliseconds})),
      retries(number_of(request, "num_retry", {.initial = 0, .max = kMaxRetries})),
      host_tracer_level(number_of(request, "host_tracer_level", {.initial = 2, .max = 3})),
      device_tracer_level(number_of(request, "device_tracer_level", {.initial = 1, .max = 3})),
      python_tracer_level(number_of(request, "python_tracer_level", {.initial = 0, .max = 1})),
      includes_dataset_ops(truth_of(request, "include_dataset_ops").value_or(true)) {}

}  // namespace runboard::profile
