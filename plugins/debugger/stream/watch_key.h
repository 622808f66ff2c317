// Names what a debug op looks at: "NODE:SLOT:DEBUG_OP".
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runboard/json.h"
#include "runboard/text.h"

namespace runboard::debugger {

struct WatchKey {
  // A node's name may have colons of its own, so the text is split from the right.
  [[nodiscard]] static std::optional<WatchKey> parse(std::string_view text) {
    const auto last = text.rfind(':');
    const auto first = last == std::string_view::npos ? last : text.substr(0, last).rfind(':');
    if (first == std::string_view::npos) return std::nullopt;
    const auto slot = parse_number<std::int32_t>(text.substr(first + 1, last - first - 1));
    if (!slot) return std::nullopt;
    return WatchKey{
        .node = std::string(text.substr(0, first)), .slot = *slot, .debug_op = std::string(text.substr(last + 1))};
  }

  [[nodiscard]] std::string tensor_name() const { return node + ':' + std::to_string(slot); }
  [[nodiscard]] std::string text() const { return tensor_name() + ':' + debug_op; }

  void write_fields(Json& json) const {
    json.field("node_name", node).field("output_slot", slot).field("debug_op", debug_op);
  }

  auto operator<=>(const WatchKey&) const = default;

  std::string node;
  std::int32_t slot = 0;
  std::string debug_op;
};

}  // namespace runboard::debugger
