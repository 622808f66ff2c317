// One SendEvents call, which is one Session.run, as a series of whole graphs, tensors and the run's start.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "runboard/rpc.h"
#include "stream/chunks.h"
#include "stream/event.h"
#include "stream/watch_key.h"
#include "tensors/value.h"

namespace runboard::debugger {

// Feeds, fetches and targets, each joined by commas.
using RunKey = std::array<std::string, 3>;

struct SentGraph {
  std::string device;
  std::string definition;
};

struct RunStart {
  double micros = 0;
  RunKey key;
  std::optional<std::int64_t> index;  // Counts the process's runs.
};

struct SentTensor {
  double micros;
  std::string device;
  WatchKey key;
  Value value;
  std::string_view summary;  // As it came, if in one chunk. Valid until the stream is read again.
};

class EventStream {
 public:
  using Item = std::variant<SentGraph, RunStart, SentTensor>;

  EventStream(rpc::IncomingCall& call, std::atomic<std::size_t>& unfinished_bytes)
      : call_(&call), chunks_(unfinished_bytes) {}

  // Blocks. Returns nothing at the stream's proper end. Throws StreamError or wire::Malformed.
  [[nodiscard]] std::optional<Item> next();

  void reply(std::string_view message) { call_->write(message); }
  [[nodiscard]] bool is_cancelled() const { return call_->is_cancelled(); }

 private:
  [[nodiscard]] std::optional<Item> take_graph_chunk(std::string_view text);
  [[nodiscard]] std::optional<Item> take_tensor_chunk(const Event& event);
  [[nodiscard]] RunStart take_start(double micros, std::string_view text);

  rpc::IncomingCall* call_;
  Chunks chunks_;
  std::string message_;
  bool has_started_ = false;
  // Neighbouring tensors mostly have the same metadata, and parsing it would be most of the work for a pill.
  std::string metadata_text_;
  TensorMetadata metadata_{""};
};

}  // namespace runboard::debugger
