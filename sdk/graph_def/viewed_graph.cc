#include "runboard/graph/viewed_graph.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <unordered_map>

#include "attribute_text.h"
#include "runboard/http.h"

namespace runboard::graph {
namespace {

using Definitions = google::protobuf::RepeatedPtrField<proto::Node>;

// Each call gets a copy of its function's body, so calls within calls multiply.
constexpr std::size_t kMaxBodyNodes = 1'000'000;
constexpr std::size_t kMaxCallDepth = 32;

// PyTorch fetches each parameter by a chain of these, of which it logs only the last link.
constexpr std::string_view kParameterOp = "prim::GetAttr";
constexpr std::array<std::string_view, 5> kConstantOps{"Const", "VarHandleOp", "prim::Constant", "onnx::Constant",
                                                       kParameterOp};

// "^node", "node", "node:1", or in a function "node:result:1".
struct Reference {
  explicit Reference(std::string_view text)
      : is_control(text.starts_with('^')), name(text.substr(is_control ? 1 : 0)) {}

  bool is_control;
  std::string_view name;
};

const proto::AttributeValue* attribute_of(const proto::Node& node, std::string_view key) {
  const auto found = std::ranges::find(node.attr(), key, &proto::Attribute::key);
  return found == node.attr().end() ? nullptr : &found->value();
}

// A traced function takes each variable as an argument.
bool is_variable_argument(const proto::Node& node) {
  if (node.op() != "_Arg" && node.op() != "Placeholder") return false;
  const auto* type = attribute_of(node, node.op() == "_Arg" ? "T" : "dtype");
  return type != nullptr && type->type() == proto::DT_RESOURCE;
}

Node node_for(const proto::Node& definition) {
  Node node{.name = definition.name(), .op = definition.op(), .device = definition.device()};
  node.is_constant = std::ranges::count(kConstantOps, node.op) != 0 || is_variable_argument(definition);
  if (const auto* layer = attribute_of(definition, "keras_class"); layer != nullptr && node.op.empty())
    node.op = layer->s();
  if (const auto* shapes = attribute_of(definition, "_output_shapes")) {
    std::ranges::transform(shapes->list().shape(), std::back_inserter(node.shapes), shape_text);
  }
  return node;
}

struct Cost {
  void add(const proto::NodeStats& measured) {
    add_to(micros, measured.all_end_rel_micros());
    for (const auto& memory : measured.memory()) add_to(bytes, memory.total_bytes());
  }

  static void add_to(std::int64_t& sum, std::int64_t part) {
    constexpr std::int64_t kMostPlausible = std::int64_t{1} << 40U;  // So that no sum overflows.
    sum = std::min(sum + std::clamp<std::int64_t>(part, 0, kMostPlausible), kMostPlausible);
  }

  std::int64_t micros = 0;
  std::int64_t bytes = 0;
};

class ModelBuilder {
 public:
  ModelBuilder(const proto::Graph& definition, std::vector<const proto::Node*>& origins) : origins_(&origins) {
    for (const auto& function : definition.library().function())
      functions_.emplace(function.signature().name(), &function);
    model_.bookkeeping = {"gradients", "gradient_tape",   "save",     "init",    "report_uninitialized_variables",
                          "Merge",     "GradientDescent", "Momentum", "Adagrad", "Adam",
                          "AdamW",     "RMSProp",         "SGD",      "adam",    "adamw",
                          "rmsprop"};
    Body top{.caller = kNone, .scope = ""};
    model_.nodes.reserve(static_cast<std::size_t>(definition.node_size()));
    add_nodes(definition.node(), top);
    top_names_ = std::move(top.names);
    label_traces(definition);
    const auto limit = model_.nodes.size() + kMaxBodyNodes;
    // Bodies are appended, so this reaches the calls in them too, outer ones first.
    for (Index node = 0; node < model_.nodes.size(); ++node) open_calls(node, limit);
  }

  // One piece of work is listed by its device, by the host's tracer and by GPU streams, so the largest listing counts.
  void add_stats(const proto::StepStats& stats) {
    for (const auto& device : stats.dev_stats()) {
      std::unordered_map<Index, Cost> costs;  // A node in a loop is listed for each pass.
      for (const auto& measured : device.node_stats()) {
        if (const Index node = node_measured_by(measured); node != kNone) costs[node].add(measured);
      }
      for (const auto& [index, cost] : costs) {
        Node& node = model_.nodes[index];
        node.micros = std::max(node.micros, cost.micros);
        node.bytes = std::max(node.bytes, cost.bytes);
      }
    }
  }

  Model model() && {
    for (const auto& [wording, names] : oddities_) {
      const auto others = names.count > 1 ? " and " + std::to_string(names.count - 1) + " more" : "";
      model_.notes.emplace_back(wording).append(": ").append(in_quotes(names.first)).append(others).append(".");
    }
    return std::move(model_);
  }

 private:
  using Names = std::unordered_map<std::string_view, Index>;  // The names lie in the definition.

  // The top of the graph, or one copy of a function.
  struct Body {
    Index caller;
    std::string scope;
    Names names{};
  };

  struct Oddity {
    std::string first;
    std::size_t count = 0;
  };

  void note(const std::string& wording, std::string_view name) {
    Oddity& oddity = oddities_[wording];
    if (oddity.count == 0) oddity.first = name.substr(0, 200);
    ++oddity.count;
  }

  // Inputs find it under `name`, which lies in the definition.
  Index add_named(std::string_view name, Node node, const proto::Node* origin, Body& body) {
    const bool is_new = body.names.emplace(name, model_.nodes.size()).second;
    if (!is_new) note("Some names are used twice, and inputs lead to the first", name);
    return add(std::move(node), origin, body);
  }

  Index add(Node node, const proto::Node* origin, const Body& body) {
    const auto index = static_cast<Index>(model_.nodes.size());
    if (std::ranges::count(node.name, '/') > kMaxScopeDepth) {
      note("Scopes over " + std::to_string(kMaxScopeDepth) + " deep are not grouped", node.name);
    }
    if (node.name.empty()) node.name = "(unnamed)";
    node.name.insert(0, body.scope);
    node.caller = body.caller;
    model_.nodes.push_back(std::move(node));
    origins_->push_back(origin);
    return index;
  }

  void add_nodes(const Definitions& definitions, Body& body) {
    auto index = static_cast<Index>(model_.nodes.size());
    body.names.reserve(body.names.size() + static_cast<std::size_t>(definitions.size()));
    for (const auto& definition : definitions) add_named(definition.name(), node_for(definition), &definition, body);
    for (const auto& definition : definitions) {
      for (const auto& text : definition.input()) link(text, index, body);
      // Such as a convolution's strides.
      Node& node = model_.nodes[index++];
      const auto is_constant = [this](const Input& input) { return model_.nodes[input.node].is_constant; };
      if (node.op == "prim::ListConstruct") node.is_constant = std::ranges::all_of(node.inputs, is_constant);
    }
  }

  // In a function, the number counts within a named result, and only the op's definition, which is not logged, knows
  // the order of those. A result that is not known to come first gets a number of its own, and so no shape.
  [[nodiscard]] Index output_of(Index node, std::string_view result, Index number) const {
    constexpr std::array<std::string_view, 5> kFirstResults{"", ":output", ":outputs", ":values", ":y"};
    if (model_.nodes[node].shapes.size() == 1 || std::ranges::count(kFirstResults, result) != 0) return number;
    return (static_cast<Index>(std::hash<std::string_view>()(result)) + number) | (Index{1} << 31U);
  }

  // PyTorch's names have colons of their own, so the longest name that exists is meant.
  void link(std::string_view text, Index to, Body& body) {
    const Reference reference(text);
    const auto colon = reference.name.rfind(':');
    const auto output =
        colon == std::string_view::npos ? std::nullopt : parse_number<Index>(reference.name.substr(colon + 1));
    const auto unnumbered = output ? reference.name.substr(0, colon) : reference.name;
    Input input{.node = kNone, .is_control = reference.is_control};
    for (const auto name : {reference.name, unnumbered, unnumbered.substr(0, unnumbered.rfind(':'))}) {
      const auto found = body.names.find(name);
      if (found == body.names.end()) continue;
      input.node = found->second;
      input.output =
          name == reference.name ? 0 : output_of(input.node, unnumbered.substr(name.size()), output.value_or(0));
      break;
    }
    if (input.node == kNone && model_.nodes[to].op == kParameterOp) return;
    if (input.node == kNone) {
      note("Some inputs name nodes that the graph does not have", unnumbered);
      input.node = add_named(unnumbered, {.name = std::string(unnumbered), .is_missing = true}, nullptr, body);
    }
    model_.nodes[to].inputs.push_back(input);
  }

  // The logs do not keep a traced function's name, so its arguments tell it from the others: "graph_2(x, y)".
  void label_traces(const proto::Graph& definition) {
    std::map<std::string, std::vector<std::string_view>> arguments;
    for (const auto& node : definition.node()) {
      const auto slash = node.name().find('/');
      if (!node.name().starts_with("graph_") || slash == std::string::npos) continue;
      if (node.op() == "_Retval") arguments.try_emplace(node.name().substr(0, slash));
      if (node.op() == "_Arg" && !is_variable_argument(node))
        arguments[node.name().substr(0, slash)].push_back(std::string_view(node.name()).substr(slash + 1));
    }
    constexpr std::size_t kMostShown = 3;
    for (const auto& [scope, names] : arguments) {
      std::string label = scope + '(';
      for (std::size_t index = 0; index < std::min(names.size(), kMostShown); ++index)
        label.append(index == 0 ? "" : ", ").append(names[index]);
      model_.scope_labels.emplace(scope + '/', label + (names.size() > kMostShown ? ", …)" : ")"));
    }
  }

  // By the attribute that names each.
  [[nodiscard]] static std::map<std::string, std::string> callees_of(const proto::Node& definition) {
    std::map<std::string, std::string> callees;
    for (const auto& attribute : definition.attr()) {
      if (attribute.value().has_func()) callees.emplace(attribute.key(), attribute.value().func().name());
      for (int number = 0; const auto& call : attribute.value().list().func()) {
        callees.emplace(attribute.key() + '_' + std::to_string(number++), call.name());
      }
    }
    return callees;
  }

  void open_calls(Index node, std::size_t limit) {
    const proto::Node* definition = (*origins_)[node];
    if (definition == nullptr) return;
    auto callees = callees_of(*definition);
    if (functions_.contains(definition->op())) callees.emplace("body", definition->op());
    for (const auto& [role, name] : callees) {
      const auto function = functions_.find(name);
      if (function == functions_.end()) {
        note("Some calls name functions that the graph does not have", name);
      } else if (const auto callers = functions_around(node); std::ranges::count(callers, function->second) != 0) {
        note("Recursive functions open only once", name);
      } else if (callers.size() >= kMaxCallDepth || model_.nodes.size() >= limit) {
        note("Some calls do not open, because calls are nested too deep or too often", name);
      } else {
        add_body(*function->second, {.caller = node, .scope = callees.size() > 1 ? role + '/' : ""});
      }
    }
  }

  [[nodiscard]] std::vector<const proto::Function*> functions_around(Index node) const {
    std::vector<const proto::Function*> functions;
    for (; model_.nodes[node].caller != kNone; node = model_.nodes[node].caller)
      functions.push_back(function_of_.at(node));
    return functions;
  }

  // The call's inputs feed the arguments, and the results feed the call, so a trace passes through the body.
  void add_body(const proto::Function& function, Body body) {
    std::vector<Input> given;
    std::ranges::copy_if(model_.nodes[body.caller].inputs, std::back_inserter(given), [&](const Input& input) {
      return !input.is_control && model_.nodes[input.node].caller != body.caller;
    });
    const auto& arguments = function.signature().input_arg();
    // If and Case take their condition first.
    const auto extra = std::ssize(given) - arguments.size();
    for (auto place = extra; const auto& argument : arguments) {
      Node node{.name = argument.name(), .op = "argument", .is_constant = argument.type() == proto::DT_RESOURCE};
      if (extra == 0 || extra == 1) node.inputs.push_back(given[static_cast<std::size_t>(place++)]);
      add_named(argument.name(), std::move(node), nullptr, body);
    }
    add_nodes(function.node_def(), body);
    for (const auto& returned : function.ret()) {
      // Results are named after the nodes that give them.
      const Index result = add({.name = "return " + returned.key(), .op = "result"}, nullptr, body);
      link(returned.value(), result, body);
      model_.nodes[body.caller].inputs.push_back({.node = result});
    }
    function_of_.resize(model_.nodes.size(), &function);
  }

  // Tracers write "node" or "node:Op".
  [[nodiscard]] Index node_measured_by(const proto::NodeStats& measured) const {
    auto found = top_names_.find(measured.node_name());
    if (found == top_names_.end())
      found = top_names_.find(measured.node_name().substr(0, measured.node_name().find(':')));
    return found == top_names_.end() ? kNone : found->second;
  }

  std::vector<const proto::Node*>* origins_;
  Model model_;
  std::unordered_map<std::string_view, const proto::Function*> functions_;
  std::vector<const proto::Function*> function_of_;  // For each node of a body.
  Names top_names_;
  std::map<std::string, Oddity> oddities_;
};

Model model_of(const proto::Graph& definition, const proto::StepStats& stats,
               std::vector<const proto::Node*>& origins) {
  ModelBuilder builder(definition, origins);
  builder.add_stats(stats);
  return std::move(builder).model();
}

}  // namespace

ViewedGraph::ViewedGraph(proto::Graph definition, const proto::StepStats& stats)
    : definition_(std::move(definition)), hierarchy_(model_of(definition_, stats, origins_)) {}

Attributes ViewedGraph::attributes_of(Index node) const {
  Attributes attributes;
  if (origins_.at(node) == nullptr) return attributes;
  for (const auto& attribute : origins_[node]->attr()) {
    if (attribute.key() != "_output_shapes")
      attributes.emplace_back(attribute.key(), attribute_text(attribute.value()));
  }
  std::ranges::sort(attributes);
  return attributes;
}

}  // namespace runboard::graph
