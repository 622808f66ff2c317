// The graph that one device ran, without the nodes that the debugger added. It never changes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runboard/graph/viewed_graph.h"
#include "stream/event_stream.h"
#include "stream/watch_key.h"

namespace runboard::debugger {

class RuntimeGraph {
 public:
  struct Gateable {
    WatchKey key;
    std::string op;
  };

  // Throws StreamError.
  explicit RuntimeGraph(const SentGraph& sent);

  [[nodiscard]] const graph::ViewedGraph& viewed() const { return viewed_; }
  [[nodiscard]] const std::vector<Gateable>& gateables() const { return gateables_; }
  [[nodiscard]] std::size_t sent_bytes() const { return sent_bytes_; }

  // "a/b/(b)" if "a/b" is a scope as well as a node, and otherwise the name itself.
  [[nodiscard]] std::string base_expanded(const std::string& name) const;

 private:
  std::size_t sent_bytes_;
  std::vector<Gateable> gateables_;
  graph::ViewedGraph viewed_;
  std::vector<std::string_view> sorted_names_;
};

}  // namespace runboard::debugger
