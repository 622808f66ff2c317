#include "interactive/session.h"

#include <functional>
#include <tuple>
#include <utility>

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
  Conversation(Session& session, EventStream& stream)
      : session_(&session), stream_(&stream), run_(session.programs, stream), unfiled_(session.graphs.unfiled()) {}

  void operator()(const SentGraph& sent) {
    unfiled_.add(sent);
    if (run_key_) file_graphs();
    stream_->reply(encode_reply(session_->with_gates(std::mem_fn(&Gates::take_all))));
    session_->updates->publish();
  }

  void operator()(const RunStart& start) {
    run_key_ = start.key;
    const bool repeats_graph = !unfiled_.empty() && session_->graphs.has_run(start.key);
    if (run_.begins_new_program(start.index, repeats_graph)) forget_old_program();
    session_->with_gates([&](Gates& gates) { gates.see_run(start.index.value_or(0)); });
    session_->graphs.count_run(start.key);
    file_graphs();
    hold({.message = message_of("meta", start.micros, [&](Json& json) { json.field("run_key", start.key); }),
          .run_key = start.key});
    if (session_->stepper.looks_everywhere()) look_everywhere();
    stream_->reply(encode_reply(session_->with_gates(std::mem_fn(&Gates::take_all))));
    session_->updates->publish();
  }

  void operator()(SentTensor& tensor) {
    // Ops that passed their gate before it closed still write, and may wait. Hanging up on them would fail the run.
    if (session_->stepper.is_closed()) {
      release(tensor.key);
      return;
    }
    file_graphs();
    const auto [is_awaited, is_lifted, wanted] = session_->with_gates([&](const Gates& gates) {
      return std::tuple(gates.is_breakpoint(tensor.key), gates.waits_to_be_lifted(tensor.key),
                        gates.asked_for(tensor.key));
    });
    if (is_lifted) release(tensor.key);
    if (is_lifted && wanted == Gate::kDisabled) return;

    auto message = message_of("tensor", tensor.micros, [&](Json& json) { write_tensor(json, tensor); });
    auto stats = TensorStats::of(tensor.value);
    const bool is_breakpoint = is_awaited && !is_lifted;
    hold({.message = std::move(message),
          .run_key = run_key(),
          .key = tensor.key,
          .device = tensor.device,
          .value = std::make_shared<const StoredValue>(StoredValue{std::move(tensor.value), std::move(stats)}),
          .is_breakpoint = is_breakpoint});
    if (is_breakpoint) release(tensor.key);
  }

  void file_graphs() { session_->graphs.add(run_key(), unfiled_.take()); }

 private:
  // A worker of a distributed job may send no metadata.
  [[nodiscard]] RunKey run_key() const { return run_key_.value_or(RunKey()); }

  // The gates stay: they are the user's.
  void forget_old_program() {
    session_->stepper.meet_new_program();
    session_->tensors.clear();
    session_->graphs.forget_counts();
  }

  void hold(Stop stop) {
    session_->stepper.hold(std::move(stop), [this] { return stream_->is_cancelled(); });
  }

  void write_tensor(Json& json, const SentTensor& tensor) const {
    const auto graph = session_->graphs.find(run_key(), tensor.device);
    tensor.key.write_fields(json.field("device_name", tensor.device));
    json.field("maybe_base_expanded_node_name", graph ? graph->base_expanded(tensor.key.node) : tensor.key.node);
    write_outline(json, tensor.value);
  }

  void release(const WatchKey& key) {
    const auto changes = session_->with_gates([&](Gates& gates) { return gates.take_changes(key); });
    stream_->reply(encode_reply(changes));
    if (!changes.empty()) session_->updates->publish();
  }

  void look_everywhere() {
    try {
      session_->break_everywhere(run_key());
    } catch (const BadRequest& refusal) {
      session_->stepper.give_up(std::string("Not every tensor can be tested: ") + refusal.what() + '.');
    }
  }

  Session* session_;
  EventStream* stream_;
  Programs::Run run_;
  std::optional<RunKey> run_key_;
  UnfiledGraphs unfiled_;
};

}  // namespace

void Session::receive_run(EventStream& stream) {
  Conversation conversation(*this, stream);
  while (auto item = stream.next()) std::visit(conversation, *item);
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
    gates.ask_for(keys, Gate::kBreak, Lifting::kAtOnce);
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
