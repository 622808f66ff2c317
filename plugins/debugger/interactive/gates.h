// Which tensors the program sends and waits at. A change reaches it only with a reply, so two states are kept.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/json.h"
#include "stream/watch_key.h"

namespace runboard::debugger {

// With the protocol's numbers.
enum class Gate : std::uint8_t { kDisabled = 1, kWatch = 2, kBreak = 3 };

// Throws BadRequest.
[[nodiscard]] Gate parse_gate(std::string_view name);

struct GateChange {
  WatchKey key;
  Gate gate;
};

[[nodiscard]] std::string encode_reply(const std::vector<GateChange>& changes);

class Gates {
 public:
  // Throws BadRequest, and changes nothing, if they are too many.
  void ask_for(const std::vector<WatchKey>& keys, Gate gate);

  // The changes asked for since the last call, in order. From now on they count as sent.
  [[nodiscard]] std::vector<GateChange> take_changes();
  // The same, after all gates that were open already: a program that has just started knows none.
  [[nodiscard]] std::vector<GateChange> take_all();
  void close_all();

  [[nodiscard]] Gate asked_for(const WatchKey& key) const;
  // This and the next are as the program was told.
  [[nodiscard]] bool is_breakpoint(const WatchKey& key) const;
  [[nodiscard]] std::vector<WatchKey> breakpoints() const;
  // Those that the next changes end.
  [[nodiscard]] std::vector<WatchKey> breakpoints_being_lifted() const;

  [[nodiscard]] std::uint64_t version() const { return version_; }
  // The open gates, as asked for.
  void write(Json& json) const;

 private:
  struct Pending {
    Gate gate;
    std::uint64_t order;
  };

  std::map<WatchKey, Gate> sent_;  // Only open ones.
  std::map<WatchKey, Pending> pending_;
  std::uint64_t version_ = 0;  // Also orders the pending changes.
};

}  // namespace runboard::debugger
