// What a request to capture_profile asks for.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "capture/address.h"
#include "runboard/http.h"

namespace runboard::profile {

struct CaptureOptions {
  // Throws BadRequest.
  explicit CaptureOptions(const Request& request);

  std::vector<Address> workers;  // At least one, and each once.
  std::chrono::milliseconds duration;
  std::chrono::milliseconds delay;
  std::int64_t retries;
  std::int64_t host_tracer_level;
  std::int64_t device_tracer_level;
  std::int64_t python_tracer_level;
  bool includes_dataset_ops;
};

}  // namespace runboard::profile
