#include "interactive/gates.h"

#include <algorithm>

#include "bounds.h"
#include "runboard/event_writer.h"
#include "runboard/http.h"

namespace runboard::debugger {

Gate parse_gate(std::string_view name) {
  if (name == "disable") return Gate::kDisabled;
  if (name == "watch") return Gate::kWatch;
  if (name == "break") return Gate::kBreak;
  throw BadRequest("there is no state " + in_quotes(name) + "; there are disable, watch and break");
}

std::string encode_reply(const std::vector<GateChange>& changes) {
  constexpr unsigned kChange = 1, kState = 1, kNode = 2, kSlot = 3, kDebugOp = 4;
  std::string reply;
  for (const auto& [key, gate] : changes) {
    reply += wire::bytes_field(kChange, wire::integer_field(kState, static_cast<std::int64_t>(gate)) +
                                            wire::bytes_field(kNode, key.node) + wire::integer_field(kSlot, key.slot) +
                                            wire::bytes_field(kDebugOp, key.debug_op));
  }
  return reply;
}

void Gates::ask_for(const std::vector<WatchKey>& keys, Gate gate) {
  const auto is_new = [this](const WatchKey& key) { return !sent_.contains(key) && !pending_.contains(key); };
  const auto added = static_cast<std::size_t>(std::ranges::count_if(keys, is_new));
  if (added != 0 && gate != Gate::kDisabled && sent_.size() + pending_.size() + added > kMaxWatchKeys) {
    throw BadRequest("at most " + std::to_string(kMaxWatchKeys) + " tensors can be watched or stopped at");
  }
  for (const WatchKey& key : keys) {
    ++version_;
    // TensorFlow logs an error when told to close a gate that is not open.
    if (gate == Gate::kDisabled && !sent_.contains(key)) {
      pending_.erase(key);
    } else {
      pending_[key] = {.gate = gate, .order = version_};
    }
  }
}

std::vector<GateChange> Gates::take_changes() {
  std::map<std::uint64_t, GateChange> ordered;
  for (const auto& [key, pending] : std::exchange(pending_, {})) {
    ordered.emplace(pending.order, GateChange{.key = key, .gate = pending.gate});
    ++version_;
    sent_[key] = pending.gate;
    if (pending.gate == Gate::kDisabled) sent_.erase(key);
  }
  std::vector<GateChange> changes;
  changes.reserve(ordered.size());
  for (auto& [order, change] : ordered) changes.push_back(std::move(change));
  return changes;
}

std::vector<GateChange> Gates::take_all() {
  std::vector<GateChange> changes;
  for (const auto& [key, gate] : sent_) {
    if (!pending_.contains(key)) changes.push_back({.key = key, .gate = gate});
  }
  std::ranges::move(take_changes(), std::back_inserter(changes));
  return changes;
}

void Gates::close_all() {
  pending_.clear();
  for (const auto& [key, gate] : sent_) pending_[key] = {.gate = Gate::kDisabled, .order = ++version_};
}

Gate Gates::asked_for(const WatchKey& key) const {
  if (const auto found = pending_.find(key); found != pending_.end()) return found->second.gate;
  return sent_.contains(key) ? sent_.at(key) : Gate::kDisabled;
}

bool Gates::is_breakpoint(const WatchKey& key) const {
  const auto found = sent_.find(key);
  return found != sent_.end() && found->second == Gate::kBreak;
}

std::vector<WatchKey> Gates::breakpoints() const {
  std::vector<WatchKey> keys;
  for (const auto& [key, gate] : sent_) {
    if (gate == Gate::kBreak) keys.push_back(key);
  }
  return keys;
}

std::vector<WatchKey> Gates::breakpoints_being_lifted() const {
  std::vector<WatchKey> keys;
  for (const auto& [key, pending] : pending_) {
    if (pending.gate != Gate::kBreak && is_breakpoint(key)) keys.push_back(key);
  }
  return keys;
}

void Gates::write(Json& json) const {
  const auto write_gate = [&](const WatchKey& key, Gate gate) {
    json.object([&] {
      key.write_fields(json);
      json.field("state", gate == Gate::kBreak ? "break" : "watch").field("is_pending", pending_.contains(key));
    });
  };
  json.array([&] {
    for (const auto& [key, gate] : sent_) {
      if (!pending_.contains(key)) write_gate(key, gate);
    }
    for (const auto& [key, pending] : pending_) {
      if (pending.gate != Gate::kDisabled) write_gate(key, pending.gate);
    }
  });
}

}  // namespace runboard::debugger
