// The error for a graph that cannot be read.
#pragma once

#include <string>

#include "runboard/http.h"

namespace runboard::graphs {

// What was logged is not a graph that can be read. The message says why.
struct Unreadable : BadRequest {
  explicit Unreadable(const std::string& reason) : BadRequest(reason) {}
};

}  // namespace runboard::graphs
