// The routes of interactive mode, but tensor_data. docs/debugger.md describes them.
#pragma once

#include "interactive/session.h"
#include "runboard/http.h"

namespace runboard::debugger::routes {

// TensorBoard's.
void comm(Session& session, Exchange& exchange);
Response ack(Session& session, const Request& request);
Response debugger_graph(Session& session, const Request& request);
Response gated_grpc(Session& session, const Request& request);
Response source_code(Session& session, const Request& request);

// The page's.
Response continue_to_goal(Session& session, const Request& request);
Response pause(Session& session, const Request& request);
Response set_gates(Session& session, const Request& request);
Response view(Session& session, const Request& request);

}  // namespace runboard::debugger::routes
