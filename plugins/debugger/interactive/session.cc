#include "interactive/session.h"

#include <chrono>
#include <functional>
#include <utility>

#include "bounds.h"
#include "stream/stream_error.h"
#include "tensors/lists.h"

namespace runboard::debugger {
namespace {

std::string message_of(const char* type, double micros, const auto& write_data) {
  Json json;
  json.object(
      [&] { json.field("type", type).field("timestamp", micros).key("data").object([&] { write_data(json); }); });
  return json.take();
}

// One run. Replies carry no id: a missing one hangs the program, and a surplus one releases its next breakpoint early.
class Conversation {
 public:
  Conversation(Session& session, EventStream& stream) : session_(&session), stream_(&stream) {}

  void operator()(const SentGraph& sent) {
    unfiled_[sent.device] = std::make_shared<const RuntimeGraph>(sent);
    if (unfiled_.size() > kMaxDevices) throw OverLimit("a run has graphs of too many devices", kMaxDevices);
    if (run_key_) file_graphs();
    stream_->reply(encode_reply(session_->with_gates(std::mem_fn(&Gates::take_all))));
    session_->updates->publish();
  }

  void operator()(const RunStart& start) {
    run_key_ = start.key;
    session_->graphs.count_run(start.key);
    file_graphs();
    hold({.message = message_of("meta", start.micros, [&](Json& json) { json.field("run_key", start.key); }),
          .run_key = start.key});
    if (session_->stepper.looks_everywhere()) session_->break_everywhere(start.key);
    stream_->reply(encode_reply(session_->with_gates(std::mem_fn(&Gates::take_all))));
    session_->updates->publish();
  }

  void operator()(SentTensor& tensor) {
    file_graphs();
    const bool is_awaited = awaits_reply(tensor);
    auto message = message_of("tensor", tensor.micros, [&](Json& json) { write_tensor(json, tensor); });
    auto health = Health::of(tensor.value);
    const auto arrival = std::chrono::steady_clock::now();
    hold({.message = std::move(message),
          .run_key = run_key(),
          .key = tensor.key,
          .device = tensor.device,
          .value = std::make_shared<const StoredValue>(StoredValue{std::move(tensor.value), std::move(health)}),
          .is_breakpoint = is_awaited});
    const std::chrono::duration<double, std::micro> held = std::chrono::steady_clock::now() - arrival;
    if (is_awaited) release_breakpoint(tensor.key, tensor.micros + held.count());
  }

  void file_graphs() { session_->graphs.add(run_key(), std::exchange(unfiled_, {})); }

 private:
  // A worker of a distributed job may send no metadata.
  [[nodiscard]] RunKey run_key() const { return run_key_.value_or(RunKey()); }

  void hold(Stop stop) {
    session_->stepper.hold(std::move(stop), [this] { return stream_->is_cancelled(); });
  }

  void write_tensor(Json& json, const SentTensor& tensor) const {
    const auto graph = session_->graphs.find(run_key(), tensor.device);
    tensor.key.write_fields(json.field("device_name", tensor.device));
    json.field("maybe_base_expanded_node_name", graph ? graph->base_expanded(tensor.key.node) : tensor.key.node);
    write_outline(json, tensor.value);
  }

  // Ops run side by side, so a breakpoint can be lifted when its tensor is already on its way, and waits all the same.
  [[nodiscard]] bool awaits_reply(const SentTensor& tensor) const {
    const auto lifted = lifted_at_.find(tensor.key);
    if (lifted != lifted_at_.end() && tensor.micros < lifted->second) return true;
    return session_->with_gates([&](const Gates& gates) { return gates.is_breakpoint(tensor.key); });
  }

  void release_breakpoint(const WatchKey& key, double program_micros) {
    const auto changes = session_->with_gates([&](Gates& gates) {
      for (const WatchKey& lifted : gates.breakpoints_being_lifted()) {
        if (lifted != key) lifted_at_[lifted] = program_micros;
      }
      return gates.take_changes();
    });
    stream_->reply(encode_reply(changes));
    if (!changes.empty()) session_->updates->publish();
  }

  Session* session_;
  EventStream* stream_;
  std::optional<RunKey> run_key_;
  DeviceGraphs unfiled_;                  // Graphs come before the metadata that names their run.
  std::map<WatchKey, double> lifted_at_;  // By the program's clock.
};

}  // namespace

void Session::receive_run(EventStream& stream) {
  Conversation conversation(*this, stream);
  while (auto item = stream.next()) {
    std::visit(conversation, *item);
    if (stepper.is_closed()) throw StreamError(rpc::Code::kUnavailable, "runboard is stopping");
  }
  conversation.file_graphs();
}

void Session::break_everywhere(const RunKey& run) {
  const auto device_graphs = graphs.graphs_of(run);
  with_gates([&](Gates& gates) {
    std::vector<WatchKey> keys;
    for (const auto& [device, graph] : device_graphs) {
      for (const auto& gateable : graph->gateables()) {
        if (gates.asked_for(gateable.key) != Gate::kBreak) keys.push_back(gateable.key);
      }
    }
    gates.ask_for(keys, Gate::kBreak);
  });
}

void Session::close() {
  with_gates(std::mem_fn(&Gates::close_all));
  stepper.close();
}

void Session::write_status(Json& json, std::optional<std::uint64_t> gates_seen) {
  json.object([&] {
    stepper.write_status(json);
    graphs.write_status(json);
    with_gates([&](const Gates& gates) {
      json.field("gate_version", gates.version());
      if (gates_seen != gates.version()) gates.write(json.key("gates"));
    });
    json.field("source_version", sources.version()).field("tensor_version", tensors.version());
  });
}

}  // namespace runboard::debugger
