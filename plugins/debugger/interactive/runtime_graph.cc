#include "interactive/runtime_graph.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "stream/stream_error.h"

namespace runboard::debugger {
namespace {

constexpr std::string_view kCopyPrefix = "__copy_";
constexpr std::string_view kDebugPrefix = "__dbg_";

// From "__dbg_NODE:SLOT_NUMBER_DEBUGOP", if the node is one that a reply can switch on.
std::optional<WatchKey> gated_key_of(const proto::Node& node) {
  const auto is_gate = [](const proto::Attribute& attribute) {
    return attribute.key() == "gated_grpc" && attribute.value().b();
  };
  if (!node.name().starts_with(kDebugPrefix) || node.op() != "DebugIdentity") return std::nullopt;
  if (std::ranges::none_of(node.attr(), is_gate)) return std::nullopt;
  const auto name = node.name().substr(kDebugPrefix.size());
  const auto numbered = name.substr(0, name.rfind('_'));
  return WatchKey::parse(numbered.substr(0, numbered.rfind('_')) + ':' + name.substr(name.rfind('_') + 1));
}

void remove_if(auto& items, const auto& is_removed) {
  items.erase(std::remove_if(items.begin(), items.end(), is_removed), items.end());
}

// Each watched output reaches its consumers through a copy, and they wait for its debug op.
void strip(proto::Graph& definition) {
  std::unordered_map<std::string, std::string> copied;
  for (const auto& node : definition.node()) {
    if (node.name().starts_with(kCopyPrefix) && node.input_size() > 0) copied.emplace(node.name(), node.input(0));
  }
  remove_if(*definition.mutable_node(), [](const proto::Node& node) {
    return node.name().starts_with(kCopyPrefix) || node.name().starts_with(kDebugPrefix);
  });
  for (auto& node : *definition.mutable_node()) {
    remove_if(*node.mutable_input(), [](const std::string& input) { return input.starts_with("^__dbg_"); });
    for (auto& input : *node.mutable_input()) {
      if (!input.starts_with(kCopyPrefix)) continue;
      const auto original = copied.find(input.ends_with(":0") ? input.substr(0, input.size() - 2) : input);
      if (original != copied.end()) input = original->second;
    }
  }
}

proto::Graph stripped(const SentGraph& sent, std::vector<RuntimeGraph::Gateable>& gateables) {
  proto::Graph definition;
  if (!definition.ParseFromString(sent.definition)) throw ProtocolError("the graph of " + sent.device + " is garbled");
  std::unordered_map<std::string_view, std::string_view> ops;
  for (const auto& node : definition.node()) ops.emplace(node.name(), node.op());
  for (const auto& node : definition.node()) {
    if (const auto key = gated_key_of(node)) gateables.push_back({.key = *key, .op = std::string(ops[key->node])});
  }
  strip(definition);
  return definition;
}

}  // namespace

RuntimeGraph::RuntimeGraph(const SentGraph& sent)
    : sent_bytes_(sent.definition.size()), viewed_(stripped(sent, gateables_), {}) {
  for (const auto& node : viewed_.definition().node()) sorted_names_.emplace_back(node.name());
  std::ranges::sort(sorted_names_);
}

std::string RuntimeGraph::base_expanded(const std::string& name) const {
  const auto scope = name + '/';
  const auto next = std::ranges::lower_bound(sorted_names_, std::string_view(scope));
  if (next == sorted_names_.end() || !next->starts_with(scope)) return name;
  return scope + '(' + name.substr(name.rfind('/') + 1) + ')';
}

}  // namespace runboard::debugger
