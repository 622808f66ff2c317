// Unary gRPC calls and pauses that end as soon as nobody waits for them any more.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/rpc.h"

namespace runboard::profile {

// Is called many times a second, and throws to end the wait.
using CheckWanted = std::function<void()>;

struct Call {
  std::string address;
  std::string request;
};

struct Reply {
  rpc::Status status;
  std::string message;
};

// Makes the calls at the same time, and gives their replies in the same order.
[[nodiscard]] std::vector<Reply> call_all(const std::string& method, std::span<const Call> calls,
                                          std::chrono::milliseconds timeout, const CheckWanted& check_wanted);

void pause_for(std::chrono::milliseconds time, const CheckWanted& check_wanted);

// A peer's own words, in quotes, cut down to fit in a sentence.
[[nodiscard]] std::string quoted_words(std::string_view words);

}  // namespace runboard::profile
