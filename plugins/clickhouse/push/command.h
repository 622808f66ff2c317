// `runboard push`.
#pragma once

#include "address.h"
#include "runboard/host.h"
#include "runboard/http.h"

namespace runboard::clickhouse {

// Returns the exit code. Throws BadRequest if a parameter is wrong, and std::runtime_error if not all was sent.
[[nodiscard]] int run_push(const Host& host, const Address& address, const Request& request);

}  // namespace runboard::clickhouse
