// An XLA program, read from its HloProto. It points into those bytes, which must outlive it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runboard/graph/model.h"
#include "trace/trace.h"

namespace runboard::profile::hlo {

struct Instruction {
  std::string_view proto;
  Index computation;
  std::string_view name{};  // Unique in the module.
  std::string_view opcode{};
  std::vector<Index> operands{};
  std::vector<Index> control_predecessors{};
  std::vector<Index> users{};
  std::vector<Index> called{};  // Computations.
};

struct Computation {
  std::string_view name{};
  std::vector<Index> instructions{};
  Index root = kNone;
  Index caller = kNone;  // The first instruction that calls it.
};

// Whatever reads the proto throws wire::Malformed.
class Module {
 public:
  explicit Module(std::string_view hlo_proto);

  [[nodiscard]] const std::vector<Instruction>& instructions() const { return instructions_; }
  [[nodiscard]] const std::vector<Computation>& computations() const { return computations_; }
  // kNone if there are no computations.
  [[nodiscard]] Index entry() const { return entry_; }
  // kNone if there is no such instruction.
  [[nodiscard]] Index find(std::string_view name) const;

  // Such as "f32[32,64]".
  [[nodiscard]] std::string shape_of(Index instruction) const;
  // Where it came from in the user's program, and its settings.
  [[nodiscard]] graph::Attributes attributes_of(Index instruction) const;

 private:
  using ById = std::unordered_map<std::int64_t, Index>;

  void add_computation(std::string_view proto, const ById& computations_by_id);
  void link(Index instruction, const ById& siblings_by_id, const ById& computations_by_id);
  [[nodiscard]] std::string source_of(std::string_view metadata) const;

  std::vector<Instruction> instructions_;
  std::vector<Computation> computations_;
  std::unordered_map<std::string_view, Index> by_name_;
  Index entry_ = kNone;
  std::string_view stack_frames_;
};

}  // namespace runboard::profile::hlo
