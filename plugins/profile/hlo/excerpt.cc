#include "hlo/excerpt.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

namespace runboard::profile::hlo {
namespace {

constexpr std::size_t kMaxNodes = 500'000;
constexpr Index kMaxCallDepth = 32;
// Through a loop's tuple or a shared constant, everything is near everything.
constexpr std::size_t kMaxDegreeToPass = 12;

std::vector<Index> instructions_around(const Module& module, Scope scope) {
  std::set<Index> reached{scope.centre};
  std::vector<Index> rim{scope.centre};
  for (Index distance = 0; distance < scope.radius && !rim.empty(); ++distance) {
    for (const Index index : std::exchange(rim, {})) {
      const Instruction& from = module.instructions()[index];
      const bool is_hub = from.operands.size() + from.users.size() > kMaxDegreeToPass || from.opcode == "constant";
      if (is_hub && index != scope.centre) continue;
      for (const auto* neighbours : {&from.operands, &from.users}) {
        std::ranges::copy_if(*neighbours, std::back_inserter(rim), [&](Index to) { return reached.insert(to).second; });
      }
    }
  }
  return {reached.begin(), reached.end()};
}

class ModelBuilder {
 public:
  ModelBuilder(const Module& module, const ModuleTimings& timings, std::vector<Index>& instruction_of)
      : module_(&module), timings_(&timings), instruction_of_(&instruction_of) {}

  graph::Model build(Scope scope) && {
    if (scope.centre != kNone && scope.radius > 0) {
      add_level(instructions_around(*module_, scope), kNone, "");
    } else if (module_->entry() != kNone) {
      add_level(module_->computations()[module_->entry()].instructions, kNone, "");
    }
    for (Index node = 0; node < model_.nodes.size(); ++node) add_callees(node);
    keep_self_times();
    if (is_cut_) {
      model_.notes.emplace_back("Some called computations are left out: there are too many, or they nest too deep.");
    }
    return std::move(model_);
  }

 private:
  void add_level(std::span<const Index> instructions, Index caller, const std::string& prefix) {
    std::unordered_map<Index, Index> node_of;
    for (const Index index : instructions) node_of.emplace(index, model_.nodes.size() + node_of.size());
    for (const Index index : instructions) {
      const Instruction& instruction = module_->instructions()[index];
      const auto timing = timings_->instructions.find(instruction.name);
      graph::Node node{.name = prefix + std::string(instruction.name),
                       .op = std::string(instruction.opcode),
                       .caller = caller,
                       .shapes = {module_->shape_of(index)},
                       .micros = timing == timings_->instructions.end() ? 0 : std::llround(timing->second.total_us)};
      for (const auto* sources : {&instruction.operands, &instruction.control_predecessors}) {
        for (const Index source : *sources) {
          if (!node_of.contains(source)) continue;
          node.inputs.push_back({.node = node_of.at(source), .is_control = sources != &instruction.operands});
        }
      }
      model_.nodes.push_back(std::move(node));
      instruction_of_->push_back(index);
      depth_of_.push_back(caller == kNone ? 0 : depth_of_[caller] + 1);
    }
  }

  void add_callees(Index node) {
    const auto& called = module_->instructions()[(*instruction_of_)[node]].called;
    for (const Index index : called) {
      const Computation& callee = module_->computations()[index];
      if (depth_of_[node] >= kMaxCallDepth || model_.nodes.size() + callee.instructions.size() > kMaxNodes) {
        is_cut_ = true;
        return;
      }
      // A loop's condition and body, or the branches of a conditional, get a box each.
      add_level(callee.instructions, node, called.size() > 1 ? std::string(callee.name) + '/' : "");
    }
  }

  // The viewer adds up what is inside a node, and the time of a loop includes its body's already.
  void keep_self_times() {
    std::vector<std::int64_t> inside(model_.nodes.size());
    for (auto index = model_.nodes.size(); index-- > 0;) {
      graph::Node& node = model_.nodes[index];
      const auto total = std::max(node.micros, inside[index]);
      node.micros = total - inside[index];
      if (node.caller != kNone) inside[node.caller] += total;
    }
  }

  const Module* module_;
  const ModuleTimings* timings_;
  std::vector<Index>* instruction_of_;
  std::vector<Index> depth_of_;
  graph::Model model_;
  bool is_cut_ = false;
};

}  // namespace

Excerpt::Excerpt(const Module& module, const ModuleTimings& timings, Scope scope)
    : module_(&module), timings_(&timings), hierarchy_(ModelBuilder(module, timings, instruction_of_).build(scope)) {}

graph::Attributes Excerpt::attributes_of(Index node) const {
  auto attributes = module_->attributes_of(instruction_of_[node]);
  if (const auto timing = timings_->instructions.find(module_->instructions()[instruction_of_[node]].name);
      timing != timings_->instructions.end()) {
    attributes.emplace_back("events", std::to_string(timing->second.count));
  }
  return attributes;
}

std::optional<std::string> Excerpt::id_of(Index instruction) const {
  const auto found = std::ranges::find(instruction_of_, instruction);
  if (found == instruction_of_.end()) return std::nullopt;
  return hierarchy_.tree()[hierarchy_.tree().item_of(static_cast<Index>(found - instruction_of_.begin()))].id;
}

}  // namespace runboard::profile::hlo
