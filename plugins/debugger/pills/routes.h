// The routes of health-pill mode. docs/debugger.md describes them.
#pragma once

#include <cstdint>

#include "pills/pill_store.h"
#include "runboard/http.h"

namespace runboard::debugger::routes {

// TensorBoard's. Without a step, each node gives `sample_size` pills, or all if that is 0.
Response health_pills(PillStore& store, const Request& request, std::uint64_t sample_size);
Response numerics_alert_report(PillStore& store, const Request& request);

// The page's.
Response pill_alerts(PillStore& store, const Request& request);
Response pill_tensors(PillStore& store, const Request& request);
Response pill_history(PillStore& store, const Request& request);

}  // namespace runboard::debugger::routes
