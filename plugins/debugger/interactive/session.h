// Interactive mode: all that is known of the programs, and the conversation with each of their runs.
#pragma once

#include <mutex>

#include "interactive/gates.h"
#include "interactive/programs.h"
#include "interactive/run_graphs.h"
#include "interactive/sources.h"
#include "interactive/stepper.h"
#include "stream/listener.h"
#include "tensors/tensor_store.h"

namespace runboard::debugger {

// Any thread may use its parts.
class Session : public Receiver {
 public:
  Session(std::size_t memory_limit, Updates& changes)
      : updates(&changes), tensors(memory_limit), stepper(tensors, changes) {}

  void receive_run(EventStream& stream) override;
  void receive_tracebacks(std::string_view message) override { sources.replace_tracebacks(message); }
  void receive_source_files(std::string_view message) override { sources.add_files(message); }

  // Returns `use(Gates&)`, which has them to itself.
  auto with_gates(const auto& use) {
    const std::scoped_lock lock(gates_mutex_);
    return use(gates_);
  }

  // Throws BadRequest if the tensors of this kind of run are too many.
  void break_everywhere(const RunKey& run);

  // Lets the programs run on without us.
  void close();

  // The gates are left out if the browser has seen this version of them.
  void write_status(Json& json, std::optional<std::uint64_t> gates_seen);

  Updates* updates;
  TensorStore tensors;
  Stepper stepper;
  Programs programs;
  RunGraphs graphs;
  Sources sources;

 private:
  std::mutex gates_mutex_;
  Gates gates_;
};

}  // namespace runboard::debugger
