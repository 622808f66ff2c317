// Ends one gRPC call with a status. The page lists the message, and other calls go on.
#pragma once

#include <stdexcept>
#include <string>

#include "runboard/rpc.h"

namespace runboard::debugger {

struct StreamError : std::runtime_error {
  StreamError(rpc::Code status, const std::string& message) : std::runtime_error(message), code(status) {}
  rpc::Code code;
};

struct ProtocolError : StreamError {
  explicit ProtocolError(const std::string& message) : StreamError(rpc::Code::kInvalidArgument, message) {}
};

struct OverLimit : StreamError {
  OverLimit(const std::string& what, std::size_t limit)
      : StreamError(rpc::Code::kResourceExhausted, what + "; the limit is " + std::to_string(limit)) {}
};

}  // namespace runboard::debugger
