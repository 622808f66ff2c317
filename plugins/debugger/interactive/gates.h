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
  Gate gate{};
};

[[nodiscard]] std::string encode_reply(const std::vector<GateChange>& changes);

// Ops run side by side, so in the middle of a run nobody can tell whether a breakpoint's tensor is already on its way
// and waits for a reply. Lifting it then risks a hang or a surplus reply.
enum class Lifting : std::uint8_t {
  kAtOnce,    // As TensorBoard's clients expect.
  kWhenSafe,  // With that tensor's own reply, or at the start of a run.
};

class Gates {
 public:
  // Throws BadRequest, and changes nothing, if they are too many.
  void ask_for(const std::vector<WatchKey>& keys, Gate gate, Lifting lifting);

  // The changes for the reply to this tensor, in order. From now on they count as sent.
  [[nodiscard]] std::vector<GateChange> take_changes(const WatchKey& answered);
  // All changes, after the gates that were open already: a program that has just started knows none.
  [[nodiscard]] std::vector<GateChange> take_all();
  void close_all();

  // A change reaches only the program that gets the next reply. If runs are not numbered as one program's would be,
  // take_all() repeats the closed gates too. It does not always, since TensorFlow logs an error for each.
  void see_run(std::int64_t index);

  [[nodiscard]] Gate asked_for(const WatchKey& key) const;
  [[nodiscard]] bool waits_to_be_lifted(const WatchKey& key) const;
  // These two are as the program was told.
  [[nodiscard]] bool is_breakpoint(const WatchKey& key) const;
  [[nodiscard]] std::vector<WatchKey> breakpoints() const;

  [[nodiscard]] std::uint64_t version() const { return version_; }
  // The open gates, as asked for.
  void write(Json& json) const;

 private:
  struct Pending {
    Gate gate;
    Lifting lifting;
    std::uint64_t order;
  };

  [[nodiscard]] std::vector<GateChange> take_if(const auto& is_due);

  std::map<WatchKey, Gate> sent_;  // Has every key of `pending_` too.
  std::map<WatchKey, Pending> pending_;
  std::uint64_t version_ = 0;  // Also orders the pending changes.
  bool has_news_ = false;
  std::int64_t last_run_ = 0;
  bool has_several_programs_ = false;
};

}  // namespace runboard::debugger
