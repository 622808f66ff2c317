#include "program.h"

#include <algorithm>
#include <utility>

#include "dump_limits.h"

namespace runboard::debugger_v2 {
namespace {

template <typename Map>
const Map::mapped_type* find_in(const Map& map, const auto& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

// As `map[key]`, but with no copy of a key that is there.
template <typename Map>
Map::mapped_type& entry_in(Map& map, std::string_view key) {
  const auto found = map.find(key);
  return found == map.end() ? map[std::string(key)] : found->second;
}

}  // namespace

void Program::add(const GraphEvent& event, std::uint64_t offset) {
  if (event.op) add(*event.op, offset);
  if (event.device) devices_[event.device->id] = event.device->name;
  if (!event.graph) return;
  const auto& [id, name, outer_id] = *event.graph;
  Graph& graph = entry_in(graphs_, id);
  const bool was_recorded = std::exchange(graph.is_recorded, true);
  if (was_recorded) return;
  graph.name = name;
  graph.outer_id = outer_id;
  if (!outer_id.empty()) entry_in(graphs_, outer_id).inner_ids.emplace_back(id);
}

void Program::add(const OpCreation& creation, std::uint64_t offset) {
  const OpId id = mention(creation.graph_id, creation.name);
  if (ops_[id].offset) return;
  ops_[id].offset = offset;
  ops_[id].type = creation.type;
  for (std::uint32_t input_slot = 0; const TensorName& input : creation.inputs) {
    const OpId producer = mention(creation.graph_id, input.op);
    ops_[producer].consumers.push_back({.output_slot = input.slot, .op = id, .input_slot = input_slot++});
  }
}

void Program::add(const StackFrame& frame) {
  entry_in(frames_, frame.id) = {
      .file_index = frame.file_index, .line = frame.line, .function = std::string(frame.function)};
}

void Program::add(const SourceFile& file, std::uint64_t offset) {
  sources_.push_back({.host = std::string(file.host), .path = std::string(file.path), .offset = offset});
}

void Program::lose_sources(std::optional<std::size_t> count) {
  if (!count) trusted_sources_ = std::min(trusted_sources_, sources_.size());
  sources_.resize(sources_.size() + count.value_or(0));
}

OpId Program::mention(std::string_view graph_id, std::string_view name) {
  auto& ids = entry_in(graph_ops_, graph_id);
  if (const auto* id = find_in(ids, name)) return *id;
  ops_.emplace_back().name = name;
  return entry_in(ids, name) = static_cast<OpId>(ops_.size() - 1);
}

OpId Program::traced_op(std::string_view graph_id, std::string_view name) {
  const OpId id = mention(graph_id, name);
  ops_[id].is_traced = true;
  return id;
}

OpId Program::eager_op(std::string_view type) {
  if (const auto* id = find_in(eager_ops_, type)) return *id;
  ops_.emplace_back().type = type;
  return entry_in(eager_ops_, type) = static_cast<OpId>(ops_.size() - 1);
}

std::optional<OpId> Program::find_op(std::string_view graph_id, std::string_view name) const {
  const auto* ids = find_in(graph_ops_, graph_id);
  const auto* id = ids == nullptr ? nullptr : find_in(*ids, name);
  return id == nullptr ? std::nullopt : std::optional(*id);
}

const Graph* Program::find_graph(std::string_view id) const {
  const auto* graph = find_in(graphs_, id);
  return graph != nullptr && graph->is_recorded ? graph : nullptr;
}

const Frame* Program::find_frame(std::string_view id) const { return find_in(frames_, id); }

const Source* Program::source_of(const Frame& frame) const {
  const auto index = static_cast<std::size_t>(frame.file_index);
  return index < std::min(sources_.size(), trusted_sources_) && sources_[index].offset ? &sources_[index] : nullptr;
}

std::string_view Program::device_name(std::int64_t id) const {
  const auto* name = find_in(devices_, id);
  return name == nullptr ? std::string_view() : *name;
}

std::vector<std::string_view> Program::nesting_of(std::string_view graph_id) const {
  std::vector<std::string_view> ids;
  while (!graph_id.empty() && ids.size() < kMaxGraphDepth && std::ranges::find(ids, graph_id) == ids.end()) {
    ids.push_back(graph_id);
    const Graph* graph = find_graph(graph_id);
    graph_id = graph == nullptr ? std::string_view() : graph->outer_id;
  }
  std::ranges::reverse(ids);
  return ids;
}

}  // namespace runboard::debugger_v2
