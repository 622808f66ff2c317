// What PyTorch's categories of events mean, on each kind of accelerator.
#pragma once

#include <string>
#include <string_view>

#include "formats/chrome_fields.h"
#include "trace/trace.h"

namespace runboard::profile {

// Fills in all but its op.
[[nodiscard]] Kind kind_for(const ChromeFields& event);

// Such as cuda_runtime and xpu_driver.
[[nodiscard]] inline bool is_driver_category(std::string_view category) {
  return category.ends_with("_runtime") || category.ends_with("_driver");
}

}  // namespace runboard::profile
