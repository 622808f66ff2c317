// Asks a route from within the process, with no connection.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "host/modules/registry.h"

namespace runboard::host {

// GETs `target`, which is relative to the page. It calls `take(code, bytes)` for each part of the answer, and returns
// the status. Throws std::runtime_error if the answer breaks off.
int ask_locally(const Services& services, const Registry& plugins, const std::string& location, std::string_view target,
                const std::function<void(int, std::string_view)>& take);

}  // namespace runboard::host
