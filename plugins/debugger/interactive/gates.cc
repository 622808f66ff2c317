#include "interactive/gates.h"

#include <algorithm>

#include "bounds.h"
#include "runboard/http.h"
#include "runboard/proto/debugger.pb.h"

namespace runboard::debugger {

Gate parse_gate(std::string_view name) {
  if (name == "disable") return Gate::kDisabled;
  if (name == "watch") return Gate::kWatch;
  if (name == "break") return Gate::kBreak;
  throw BadRequest("there is no state " + in_quotes(name) + "; there are disable, watch and break");
}

std::string encode_reply(const std::vector<GateChange>& changes) {
  proto::EventReply reply;
  for (const auto& [key, gate] : changes) {
    auto& change = *reply.add_changes();
    change.set_state(static_cast<std::int32_t>(gate));
    change.set_node(key.node);
    change.set_slot(key.slot);
    change.set_debug_op(key.debug_op);
  }
  return reply.SerializeAsString();
}

void Gates::ask_for(const std::vector<WatchKey>& keys, Gate gate, Lifting lifting) {
  const auto added = std::ranges::count_if(keys, [this](const WatchKey& key) { return !sent_.contains(key); });
  if (sent_.size() + static_cast<std::size_t>(added) > kMaxWatchKeys) {
    throw BadRequest("at most " + std::to_string(kMaxWatchKeys) + " tensors can be watched or stopped at");
  }
  has_news_ = true;
  for (const WatchKey& key : keys) {
    sent_.try_emplace(key, Gate::kDisabled);
    pending_[key] = {.gate = gate, .lifting = lifting, .order = ++version_};
  }
}

std::vector<GateChange> Gates::take_if(const auto& is_due) {
  std::map<std::uint64_t, GateChange> ordered;
  for (const auto& [key, pending] : pending_) {
    if (is_due(key)) ordered.emplace(pending.order, GateChange{.key = key, .gate = pending.gate});
  }
  std::vector<GateChange> changes;
  changes.reserve(ordered.size());
  for (auto& [order, change] : ordered) {
    ++version_;
    pending_.erase(change.key);
    sent_[change.key] = change.gate;
    changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<GateChange> Gates::take_changes(const WatchKey& answered) {
  // After a look through all of them, those that are left wait for their own tensor.
  const bool had_news = std::exchange(has_news_, false);
  if (had_news) {
    return take_if([&](const WatchKey& key) { return key == answered || !waits_to_be_lifted(key); });
  }
  const auto pending = pending_.extract(answered);
  if (!pending) return {};
  ++version_;
  return {{.key = answered, .gate = sent_[answered] = pending.mapped().gate}};
}

std::vector<GateChange> Gates::take_all() {
  std::vector<GateChange> changes;
  for (const auto& [key, gate] : sent_) {
    const bool is_repeated = gate != Gate::kDisabled || has_several_programs_;
    if (is_repeated && !pending_.contains(key)) changes.push_back({.key = key, .gate = gate});
  }
  std::ranges::move(take_if([](const WatchKey&) { return true; }), std::back_inserter(changes));
  return changes;
}

void Gates::close_all() {
  pending_.clear();
  for (const auto& [key, gate] : sent_) {
    if (gate != Gate::kDisabled) ask_for({key}, Gate::kDisabled, Lifting::kAtOnce);
  }
}

void Gates::see_run(std::int64_t index) {
  if (index > 1 && last_run_ != 0 && index - 1 != last_run_) has_several_programs_ = true;
  last_run_ = index;
}

Gate Gates::asked_for(const WatchKey& key) const {
  if (const auto found = pending_.find(key); found != pending_.end()) return found->second.gate;
  return sent_.contains(key) ? sent_.at(key) : Gate::kDisabled;
}

bool Gates::waits_to_be_lifted(const WatchKey& key) const {
  const auto found = pending_.find(key);
  if (found == pending_.end() || !is_breakpoint(key)) return false;
  return found->second.gate != Gate::kBreak && found->second.lifting == Lifting::kWhenSafe;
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

void Gates::write(Json& json) const {
  const auto write_gate = [&](const WatchKey& key, Gate gate) {
    key.write_fields(json);
    json.field("state", gate == Gate::kBreak ? "break" : "watch").field("is_pending", pending_.contains(key));
  };
  json.array([&] {
    for (const auto& entry : sent_) {
      const Gate gate = asked_for(entry.first);
      if (gate != Gate::kDisabled) json.object([&] { write_gate(entry.first, gate); });
    }
  });
}

}  // namespace runboard::debugger
