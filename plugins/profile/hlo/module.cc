#include "hlo/module.h"

#include "runboard/fields.h"
#include "runboard/proto/hlo.pb.h"

namespace runboard::profile::hlo {
namespace {

namespace schema = proto::hlo;

// Newer versions of XLA put the computation's id in the upper half of some instruction ids, and not of others.
std::int64_t local_id(std::int64_t id) { return static_cast<std::uint32_t>(id); }

Index index_in(const auto& indices, const auto& key) {
  const auto found = indices.find(key);
  return found == indices.end() ? kNone : found->second;
}

}  // namespace

Module::Module(std::string_view hlo_proto) {
  const auto module = wire::field_in(hlo_proto, schema::Program::kModuleFieldNumber).bytes;
  stack_frames_ = wire::field_in(module, schema::Module::kStackIndexFieldNumber).bytes;
  ById by_id;
  Index count = 0;
  wire::for_each_in(module, schema::Module::kComputationsFieldNumber, [&](std::string_view proto) {
    by_id[wire::field_in(proto, schema::Computation::kIdFieldNumber).integer()] = count++;
  });
  wire::for_each_in(module, schema::Module::kComputationsFieldNumber,
                    [&](std::string_view proto) { add_computation(proto, by_id); });
  for (Index index = 0; index < instructions_.size(); ++index) {
    for (const Index called : instructions_[index].called) {
      if (computations_[called].caller == kNone) computations_[called].caller = index;
    }
  }
  entry_ = index_in(by_id, wire::field_in(module, schema::Module::kEntryIdFieldNumber).integer());
  // Callees are written before their callers.
  if (entry_ == kNone && count > 0) entry_ = count - 1;
}

Index Module::find(std::string_view name) const { return index_in(by_name_, name); }

void Module::add_computation(std::string_view proto, const ById& computations_by_id) {
  Computation computation{.name = wire::field_in(proto, schema::Computation::kNameFieldNumber).bytes};
  ById by_id;
  wire::for_each_in(proto, schema::Computation::kInstructionsFieldNumber, [&](std::string_view instruction) {
    const auto index = static_cast<Index>(instructions_.size());
    by_id[local_id(wire::field_in(instruction, schema::Instruction::kIdFieldNumber).integer())] = index;
    computation.instructions.push_back(index);
    instructions_.push_back({.proto = instruction, .computation = static_cast<Index>(computations_.size())});
  });
  for (const Index instruction : computation.instructions) link(instruction, by_id, computations_by_id);
  computation.root =
      index_in(by_id, local_id(wire::field_in(proto, schema::Computation::kRootIdFieldNumber).integer()));
  computations_.push_back(std::move(computation));
}

void Module::link(Index instruction, const ById& siblings_by_id, const ById& computations_by_id) {
  Instruction& linked = instructions_[instruction];
  wire::for_each_field(linked.proto, [&](const wire::Field& field) {
    const auto add = [&](std::vector<Index>& list, Index index) {
      if (index == kNone) throw wire::Malformed(linked.proto.data());
      list.push_back(index);
    };
    if (field.number == schema::Instruction::kNameFieldNumber) linked.name = field.bytes;
    if (field.number == schema::Instruction::kOpcodeFieldNumber) linked.opcode = field.bytes;
    if (field.number == schema::Instruction::kOperandIdsFieldNumber ||
        field.number == schema::Instruction::kControlIdsFieldNumber) {
      auto& list =
          field.number == schema::Instruction::kOperandIdsFieldNumber ? linked.operands : linked.control_predecessors;
      field.for_each_integer([&](std::int64_t id) { add(list, index_in(siblings_by_id, local_id(id))); });
    }
    if (field.number == schema::Instruction::kCalledIdsFieldNumber) {
      field.for_each_integer([&](std::int64_t id) { add(linked.called, index_in(computations_by_id, id)); });
    }
  });
  for (const Index operand : linked.operands) instructions_[operand].users.push_back(instruction);
  by_name_.emplace(linked.name, instruction);
}

}  // namespace runboard::profile::hlo
