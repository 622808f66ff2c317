// What lies in a job's folders, and what the job printed.
#pragma once

#include <string_view>

#include "runboard/host.h"
#include "runboard/json.h"

namespace runboard::jobs {

// Both throw NotFound.
[[nodiscard]] Json list_files(const Host& host, std::string_view job);
// The end of one of its sources of console output: the one of that name, or else the first.
[[nodiscard]] Json read_console(const Host& host, std::string_view job, std::string_view source);

}  // namespace runboard::jobs
