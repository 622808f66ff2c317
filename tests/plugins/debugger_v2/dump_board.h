// A running host with dumps in its log directory, and the records to write them with.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "runboard/event_writer.h"
#include "tests/support/board.h"

namespace runboard::testing::dumps {

using wire::bytes_field;
using wire::integer_field;

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr int kNoTensor = 1;
inline constexpr int kCurtHealth = 2;
inline constexpr int kConciseHealth = 3;
inline constexpr int kFullTensor = 7;
inline constexpr const char* kTraces = "graph_execution_traces";

inline std::string debug_event(unsigned kind, const std::string& body, double wall_time = 1) {
  return wire::record(wire::double_field(1, wall_time) + bytes_field(kind, body));
}

inline std::string shaped(int dtype, std::size_t length) {
  const auto dimension = integer_field(1, static_cast<std::int64_t>(length));
  return integer_field(1, dtype) + bytes_field(2, bytes_field(2, dimension));
}

inline std::string doubles(const std::vector<double>& values) {
  std::string content;
  for (const double value : values) content += wire::raw(value);
  return shaped(RUNBOARD_FLOAT64, values.size()) + bytes_field(4, content);
}

// The CONCISE_HEALTH of ten elements.
inline std::string with_nans(double count) { return doubles({0, 10, 0, 0, count}); }

inline std::string metadata(const std::string& run_id, double wall_time) {
  return debug_event(3, bytes_field(1, "2.19.0") + bytes_field(2, "debug.Event:1") + bytes_field(3, run_id), wall_time);
}

inline std::string source(const std::string& path) {
  return debug_event(4, bytes_field(1, path) + bytes_field(3, "pass"));
}

inline std::string frame(const std::string& id, int file) {
  return debug_event(6, bytes_field(1, id) + bytes_field(2, integer_field(1, file) + integer_field(2, 1)));
}

inline std::string graph(const std::string& id, const std::string& outer_id) {
  return debug_event(8, bytes_field(1, id) + bytes_field(2, id) + bytes_field(6, outer_id));
}

// Ops and traces are in the graph "g". An op's stack is one frame, whose id is the op's name.
inline std::string op(const std::string& type, const std::string& name, const Strings& inputs = {}) {
  auto body = bytes_field(1, type) + bytes_field(2, name) + bytes_field(4, "g") + integer_field(7, 1);
  for (const auto& input : inputs) body += bytes_field(6, input);
  return debug_event(7, body + bytes_field(8, bytes_field(2, name)));
}

inline std::string trace(const std::string& name, const std::string& tensor = with_nans(0), int mode = kConciseHealth) {
  return debug_event(10, bytes_field(1, "g") + bytes_field(2, name) + integer_field(4, mode) + bytes_field(5, tensor),
                     2);
}

struct Eager {
  std::string type = "Add";
  Steps inputs{};
  Steps outputs{1};
  Strings tensors{with_nans(0)};
  int mode = kConciseHealth;
  double wall_time = 3;
};

inline std::string execution(const Eager& eager) {
  auto body = bytes_field(1, eager.type) + integer_field(6, eager.mode);
  for (const auto id : eager.inputs) body += integer_field(4, id);
  for (const auto id : eager.outputs) body += integer_field(5, id);
  for (const auto& tensor : eager.tensors) body += bytes_field(7, tensor);
  return debug_event(9, body, eager.wall_time);
}

inline std::string flipped(std::string bytes, std::size_t offset) {
  bytes.at(offset) = static_cast<char>(~bytes.at(offset));
  return bytes;
}

struct DumpBoard : Board {
  using Board::Board;

  static std::string route(const std::string& query, const std::string& run = "__default_debugger_run__") {
    return "/data/plugin/debugger-v2/" + query + (query.find('?') == std::string::npos ? "?" : "&") + "run=" + run;
  }

  [[nodiscard]] Parsed ask(const std::string& query) const { return json(route(query)); }
  void await(const std::string& query, const std::string& text) const { wait_for(route(query), text); }
  void await_size(const std::string& timeline, int size) const {
    await("overview", '"' + timeline + R"(":{"size":)" + std::to_string(size) + ',');
  }

  [[nodiscard]] std::filesystem::path path_of(const std::string& suffix, const std::string& set = "1.host") const {
    return logdir() / ("tfdbg_events." + set + '.' + suffix);
  }
  void add(const std::string& suffix, const std::string& bytes) const { append_file(path_of(suffix), bytes); }
  // Until this, the other files are not a dump.
  void publish() const { add("metadata", metadata("first", 1)); }
};

// The program in these took a logarithm of zero on its second call, and of a negative number on its third.
struct RealDump : DumpBoard {
  RealDump() : DumpBoard({.logdir = source_path("tests/fixtures/debugger_v2/full_health")}) { await_size("eager", 8); }
};

}  // namespace runboard::testing::dumps
