// Parses a message of runboard::proto. Optional: it needs protobuf's and protozero's headers.
#pragma once

#include <climits>
#include <string_view>

#include "runboard/fields.h"

namespace runboard::detail {

// Returns false if the bytes are garbled. The message then has what came before the fault.
[[nodiscard]] bool parse_into(auto& message, std::string_view bytes) {
  return bytes.size() <= INT_MAX && message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

// Throws wire::Malformed.
template <typename Message>
[[nodiscard]] Message parsed_message(std::string_view bytes) {
  Message message;
  if (!parse_into(message, bytes))
    throw wire::Malformed(bytes.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
  return message;
}

}  // namespace runboard::detail
