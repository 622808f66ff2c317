#include "hlo/excerpt.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

namespace runboard::profile::hlo {
namespace {

// What a part of a graph takes. A computation is drawn anew in each of its callers, so a small module can take much.
struct Cost {
  std::int64_t nodes = 0;
  std::int64_t edges = 0;
  std::int64_t name_bytes = 0;
};

constexpr Cost kBudget{.nodes = 500'000, .edges = 2'000'000, .name_bytes = std::int64_t{128} << 20U};
// So that the sum over all nodes does not overflow.
constexpr double kMaxNodeMicros = static_cast<double>(kMaxTime) / static_cast<double>(kBudget.nodes);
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
    if (is_spent_ || is_too_deep_) {
      model_.notes.emplace_back("Some instructions are left out: the graph is too large, or its calls nest too deep.");
    }
    return std::move(model_);
  }

 private:
  struct Origin {
    Index depth = 0;
    std::int64_t id_bytes = 0;  // The viewer's id for a node repeats the names of its callers.
  };

  // Once one thing has not fitted, nothing does.
  [[nodiscard]] bool afford(Cost cost) {
    if (is_spent_) return false;
    left_ = {left_.nodes - cost.nodes, left_.edges - cost.edges, left_.name_bytes - cost.name_bytes};
    is_spent_ = left_.nodes < 0 || left_.edges < 0 || left_.name_bytes < 0;
    return !is_spent_;
  }

  [[nodiscard]] const std::string& shape_of(Index instruction) {
    const auto [shape, is_new] = shapes_.try_emplace(instruction);
    if (is_new) shape->second = module_->shape_of(instruction);
    return shape->second;
  }

  [[nodiscard]] std::int64_t micros_of(const Instruction& instruction) const {
    const auto timing = timings_->instructions.find(instruction.name);
    return timing == timings_->instructions.end() ? 0 : std::llround(std::min(timing->second.total_us, kMaxNodeMicros));
  }

  // Without its edges. Returns whether it fitted.
  [[nodiscard]] bool add_node(Index index, Index caller, const std::string& prefix) {
    const Instruction& instruction = module_->instructions()[index];
    std::string name = prefix + std::string(instruction.name);
    Origin origin{.depth = 0, .id_bytes = std::ssize(name)};
    if (caller != kNone) origin = {origins_[caller].depth + 1, origins_[caller].id_bytes + std::ssize(name)};
    // Each slash opens a box, which has an id too.
    const auto ids = 1 + std::min<std::int64_t>(std::ranges::count(name, '/'), graph::kMaxScopeDepth);
    const std::string& shape = shape_of(index);
    if (!afford({.nodes = 1,
                 .edges = std::ssize(instruction.operands) + std::ssize(instruction.control_predecessors),
                 .name_bytes = (ids * origin.id_bytes) + std::ssize(instruction.opcode) + std::ssize(shape)})) {
      return false;
    }
    model_.nodes.push_back({.name = std::move(name),
                            .op = std::string(instruction.opcode),
                            .caller = caller,
                            .shapes = {shape},
                            .micros = micros_of(instruction)});
    instruction_of_->push_back(index);
    origins_.push_back(origin);
    return true;
  }

  void add_level(std::span<const Index> instructions, Index caller, const std::string& prefix) {
    std::unordered_map<Index, Index> node_of;
    for (const Index index : instructions) {
      if (!add_node(index, caller, prefix)) break;
      node_of.emplace(index, model_.nodes.size() - 1);
    }
    for (const auto& [index, node] : node_of) {
      const Instruction& instruction = module_->instructions()[index];
      for (const auto* sources : {&instruction.operands, &instruction.control_predecessors}) {
        for (const Index source : *sources) {
          if (!node_of.contains(source)) continue;
          model_.nodes[node].inputs.push_back(
              {.node = node_of.at(source), .is_control = sources != &instruction.operands});
        }
      }
    }
  }

  void add_callees(Index node) {
    const auto& called = module_->instructions()[(*instruction_of_)[node]].called;
    if (!called.empty() && origins_[node].depth >= kMaxCallDepth) {
      is_too_deep_ = true;
      return;
    }
    for (const Index index : called) {
      const Computation& callee = module_->computations()[index];
      // Even a call to an empty computation is work.
      if (!afford({.edges = 1, .name_bytes = std::ssize(callee.name)})) return;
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
  std::vector<Origin> origins_;                    // By node.
  std::unordered_map<Index, std::string> shapes_;  // By instruction.
  graph::Model model_;
  Cost left_ = kBudget;
  bool is_spent_ = false;
  bool is_too_deep_ = false;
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
