// `runboard watch`: prints findings as they arise.
#pragma once

#include <span>
#include <string>

#include "alerter.h"
#include "runboard/http.h"

namespace runboard::alerts {

// Returns the exit code. Throws BadRequest.
[[nodiscard]] int watch(const Host& host, const Request& request, std::span<const std::string> conditions,
                        Alerter& alerter);

}  // namespace runboard::alerts
