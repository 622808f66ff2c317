// The index of what a program is made of: graphs, ops, devices, stack frames and source files. A dump's files are
// flushed apart, so anything may be named before its own record has been read.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "debug_event.h"

namespace runboard::debugger_v2 {

using OpId = std::uint32_t;

struct Graph {
  std::string name;
  std::string outer_id;
  std::vector<std::string> inner_ids;
  bool is_recorded = false;
};

struct Consumer {
  std::uint32_t output_slot = 0;
  OpId op = 0;
  std::uint32_t input_slot = 0;
};

// An op of a graph, or with no name, all eager executions of one type.
struct Op {
  std::string name;
  std::string type;
  std::optional<std::uint64_t> offset;  // Of its record.
  std::vector<Consumer> consumers;
  bool is_traced = false;
};

struct Frame {
  std::int64_t file_index = 0;
  std::int64_t line = 0;
  std::string function;
};

struct Source {
  std::string host;
  std::string path;
  std::optional<std::uint64_t> offset;  // Of its record, unless that was damaged.
};

class Program {
 public:
  void add(const GraphEvent& event, std::uint64_t offset);
  void add(const StackFrame& frame);
  void add(const SourceFile& file, std::uint64_t offset);
  // Frames name files by position. So lost files keep their places, and after an unknown number no place is trusted.
  void lose_sources(std::optional<std::size_t> count);

  [[nodiscard]] OpId traced_op(std::string_view graph_id, std::string_view name);
  [[nodiscard]] OpId eager_op(std::string_view type);

  [[nodiscard]] const std::vector<Op>& ops() const { return ops_; }
  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }

  [[nodiscard]] std::optional<OpId> find_op(std::string_view graph_id, std::string_view name) const;
  [[nodiscard]] const Graph* find_graph(std::string_view id) const;
  [[nodiscard]] const Frame* find_frame(std::string_view id) const;
  [[nodiscard]] const Source* source_of(const Frame& frame) const;
  [[nodiscard]] std::string_view device_name(std::int64_t id) const;

  // The ids of a graph and of those around it, outermost first.
  [[nodiscard]] std::vector<std::string_view> nesting_of(std::string_view graph_id) const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  template <typename Value>
  using ByName = std::unordered_map<std::string, Value, Hash, std::equal_to<>>;

  void add(const OpCreation& creation, std::uint64_t offset);
  [[nodiscard]] OpId mention(std::string_view graph_id, std::string_view name);

  std::vector<Op> ops_;
  ByName<ByName<OpId>> graph_ops_;
  ByName<OpId> eager_ops_;
  ByName<Graph> graphs_;
  std::unordered_map<std::int64_t, std::string> devices_;
  ByName<Frame> frames_;
  std::vector<Source> sources_;
  std::size_t trusted_sources_ = SIZE_MAX;
};

}  // namespace runboard::debugger_v2
