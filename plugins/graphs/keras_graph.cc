#include "keras_graph.h"

#include <rapidjson/error/en.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "runboard/json_reader.h"
#include "unreadable.h"

namespace runboard::graphs {
namespace {

using json::items;
using json::member;
using json::Value;

constexpr int kMaxModelNesting = 100;        // Of models in models, and of lists in a call's arguments.
constexpr std::size_t kMaxNameBytes = 1024;  // With its scope, which every layer and every edge repeats.

std::string text(const Value& value) { return std::string(json::text(value)); }

// Empty unless it is a model. Before Keras 2.2, a Sequential's configuration was the bare list.
std::span<const Value> layers_of(const Value& layer) {
  const Value& config = member(layer, "config");
  const auto layers = items(config.IsArray() ? config : member(config, "layers"));
  const auto is_layer = [](const Value& item) { return member(item, "class_name").IsString(); };
  return std::ranges::all_of(layers, is_layer) ? layers : std::span<const Value>();
}

std::string name_of(const Value& layer) {
  for (const Value* name :
       {&member(layer, "name"), &member(member(layer, "config"), "name"), &member(layer, "class_name")}) {
    if (!text(*name).empty()) return text(*name);
  }
  throw Unreadable("the Keras model's configuration names no layer or model");
}

// Keras 3 wraps the name in a policy. A mixed policy, such as mixed_float16, is no single type.
std::optional<proto::DataType> dtype_of(const Value& layer) {
  static const std::map<std::string, proto::DataType> kTypes{
      {"float16", proto::DT_HALF},   {"bfloat16", proto::DT_BFLOAT16},   {"float32", proto::DT_FLOAT},
      {"float64", proto::DT_DOUBLE}, {"int8", proto::DT_INT8},           {"int16", proto::DT_INT16},
      {"int32", proto::DT_INT32},    {"int64", proto::DT_INT64},         {"uint8", proto::DT_UINT8},
      {"uint16", proto::DT_UINT16},  {"uint32", proto::DT_UINT32},       {"uint64", proto::DT_UINT64},
      {"bool", proto::DT_BOOL},      {"complex64", proto::DT_COMPLEX64}, {"complex128", proto::DT_COMPLEX128},
      {"string", proto::DT_STRING}};
  const Value& given = member(member(layer, "config"), "dtype");
  const auto found = kTypes.find(text(given.IsObject() ? member(member(given, "config"), "name") : given));
  return found == kTypes.end() ? std::nullopt : std::optional(found->second);
}

void check_nesting(int depth) {
  if (depth > kMaxModelNesting)
    throw Unreadable("the Keras model's configuration is nested over " + std::to_string(kMaxModelNesting) + " deep");
}

// How a layer or a model looks from outside: for each of its inputs and outputs in order, the node that is there.
struct Ends {
  std::vector<proto::Node*> inputs;
  std::vector<proto::Node*> outputs;
};

using Siblings = std::unordered_map<std::string, Ends>;

// One output of a sibling.
struct Reference {
  [[nodiscard]] proto::Node* source() const { return layer->outputs[std::min(output, layer->outputs.size() - 1)]; }

  const Ends* layer;
  std::size_t output;
};

// NOLINTBEGIN(misc-no-recursion): bounded by kMaxModelNesting.

// Every version of Keras writes a tensor as [layer, call, output], but each wraps those differently, among constants,
// lists and keyword arguments. So they are sought at any depth, in the order in which Keras flattens them.
void collect_references(const Value& value, const Siblings& siblings, std::vector<Reference>& found, int depth = 0) {
  check_nesting(depth);
  const auto list = items(value);
  if (list.size() >= 3 && list[0].IsString() && list[1].IsInt() && list[2].IsUint()) {
    if (const auto layer = siblings.find(text(list[0])); layer != siblings.end()) {
      found.push_back({.layer = &layer->second, .output = list[2].GetUint()});
    }
  }
  for (const Value& item : list) collect_references(item, siblings, found, depth + 1);
  if (!value.IsObject()) return;
  std::map<std::string, const Value*> by_key;
  for (const auto& entry : value.GetObject()) by_key.emplace(text(entry.name), &entry.value);
  for (const auto& [key, item] : by_key) collect_references(*item, siblings, found, depth + 1);
}

std::vector<Reference> references_in(const Value& value, const Siblings& siblings) {
  std::vector<Reference> found;
  collect_references(value, siblings, found);
  return found;
}

// A model takes each tensor at its own input, and a plain layer takes them all.
void connect(std::span<proto::Node* const> sources, const Ends& target) {
  for (std::size_t index = 0; index < sources.size(); ++index) {
    target.inputs[std::min(index, target.inputs.size() - 1)]->add_input(sources[index]->name());
  }
}

std::vector<proto::Node*> sources_of(const std::vector<Reference>& references) {
  std::vector<proto::Node*> sources(references.size());
  std::ranges::transform(references, sources.begin(), &Reference::source);
  return sources;
}

// Empty for a setting that is unset, or too intricate for one line. An initialiser or the like is told by its class.
std::string setting_text(const Value& value, int depth = 0) {
  if (value.IsString()) return text(value);
  if (value.IsBool()) return value.GetBool() ? "true" : "false";
  if (value.IsInt64()) return std::to_string(value.GetInt64());
  if (value.IsNumber()) return Json().value(value.GetDouble()).take();
  if (!value.IsArray() || depth > 1) return text(member(value, "class_name"));
  std::string list;
  for (const Value& item : items(value)) {
    list.append(list.empty() ? "" : ", ").append(item.IsNull() ? "?" : setting_text(item, depth + 1));
  }
  return '[' + list + ']';
}

class Builder {
 public:
  explicit Builder(LayerDetail detail) : detail_(detail) {}

  Ends add(const Value& layer, const std::string& scope, int depth) {
    check_nesting(depth);
    const auto name = scope + name_of(layer);
    if (name.size() > kMaxNameBytes) {
      throw Unreadable("a Keras layer's name, with those of the models around it, is longer than the limit of " +
                       std::to_string(kMaxNameBytes) + " bytes");
    }
    if (layers_of(layer).empty()) return add_layer(layer, name);
    const bool is_functional = !member(member(layer, "config"), "output_layers").IsNull();
    return is_functional ? add_functional(layer, name + '/', depth) : add_sequential(layer, name + '/', depth);
  }

  proto::Graph graph() && { return std::move(graph_); }

 private:
  Ends add_layer(const Value& layer, const std::string& name) {
    proto::Node* node = graph_.add_node();
    node->set_name(name);
    const auto add_attribute = [node](const char* key) {
      proto::Attribute* attribute = node->add_attr();
      attribute->set_key(key);
      return attribute->mutable_value();
    };
    if (const auto dtype = dtype_of(layer)) add_attribute("dtype")->set_type(*dtype);
    add_attribute("keras_class")->set_s(text(member(layer, "class_name")));
    if (const Value& config = member(layer, "config"); detail_ == LayerDetail::kSettings && config.IsObject()) {
      for (const auto& setting : config.GetObject()) {
        const auto key = text(setting.name);
        const auto shown = setting_text(setting.value);
        if (key != "name" && key != "dtype" && !shown.empty()) add_attribute(key.c_str())->set_s(shown);
      }
    }
    return {.inputs = {node}, .outputs = {node}};
  }

  Ends add_sequential(const Value& model, const std::string& scope, int depth) {
    Ends ends;
    for (const Value& layer : layers_of(model)) {
      Ends next = add(layer, scope, depth + 1);
      connect(ends.outputs, next);
      if (ends.inputs.empty()) ends.inputs = std::move(next.inputs);
      ends.outputs = std::move(next.outputs);
    }
    return ends;
  }

  // All layers come before any edge, because a shared layer's later calls take tensors from layers that follow it.
  Ends add_functional(const Value& model, const std::string& scope, int depth) {
    Siblings siblings;
    for (const Value& layer : layers_of(model)) siblings[name_of(layer)] = add(layer, scope, depth + 1);
    for (const Value& layer : layers_of(model)) {
      for (const Value& call : items(member(layer, "inbound_nodes"))) {
        connect(sources_of(references_in(call, siblings)), siblings.at(name_of(layer)));
      }
    }
    const Value& config = member(model, "config");
    Ends ends{.inputs = sources_of(references_in(member(config, "input_layers"), siblings)),
              .outputs = sources_of(references_in(member(config, "output_layers"), siblings))};
    if (ends.inputs.empty()) ends.inputs = siblings.at(name_of(layers_of(model).front())).inputs;
    if (ends.outputs.empty()) ends.outputs = siblings.at(name_of(layers_of(model).back())).outputs;
    return ends;
  }

  LayerDetail detail_;
  proto::Graph graph_;
};

// NOLINTEND(misc-no-recursion)

}  // namespace

proto::Graph keras_graph(std::string_view config, LayerDetail detail) {
  rapidjson::ParseResult fault;
  const auto model = json::parse(config, &fault);
  if (fault.IsError()) {
    throw Unreadable("the Keras model's configuration is not JSON, at offset " + std::to_string(fault.Offset()) + ": " +
                     rapidjson::GetParseError_En(fault.Code()));
  }
  Builder builder(detail);
  builder.add(model, "", 0);
  return std::move(builder).graph();
}

}  // namespace runboard::graphs
