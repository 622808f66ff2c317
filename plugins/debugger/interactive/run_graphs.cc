#include "interactive/run_graphs.h"

#include <algorithm>
#include <utility>

#include "bounds.h"
#include "stream/stream_error.h"

namespace runboard::debugger {
namespace {

std::size_t bytes_of(const DeviceGraphs& graphs) {
  std::size_t sum = 0;
  for (const auto& [device, graph] : graphs) sum += graph->sent_bytes();
  return sum;
}

void check_limits(std::size_t devices, std::size_t bytes) {
  if (devices > kMaxDevices) throw OverLimit("a run has graphs of too many devices", kMaxDevices);
  if (bytes > kMaxGraphBytes) throw OverLimit("the graphs have too many bytes", kMaxGraphBytes);
}

}  // namespace

void UnfiledGraphs::add(const SentGraph& sent) {
  if (const auto replaced = graphs_.extract(sent.device)) {
    bytes_ -= replaced.mapped()->sent_bytes();
    *all_bytes_ -= replaced.mapped()->sent_bytes();
  }
  bytes_ += sent.definition.size();
  check_limits(graphs_.size() + 1, *all_bytes_ += sent.definition.size());
  graphs_[sent.device] = std::make_shared<const RuntimeGraph>(sent);
}

DeviceGraphs UnfiledGraphs::take() {
  *all_bytes_ -= std::exchange(bytes_, 0);
  return std::exchange(graphs_, {});
}

std::size_t RunGraphs::Kind::bytes() const { return key[0].size() + key[1].size() + key[2].size() + bytes_of(graphs); }

void RunGraphs::count_run(const RunKey& key) {
  const std::scoped_lock lock(mutex_);
  ++use(key).count;
  latest_ = key;
  make_room();
}

void RunGraphs::forget_counts() {
  const std::scoped_lock lock(mutex_);
  for (Kind& kind : kinds_) kind.count = 0;
}

void RunGraphs::add(const RunKey& key, const DeviceGraphs& graphs) {
  if (graphs.empty()) return;
  const std::scoped_lock lock(mutex_);
  Kind& kind = use(key);
  auto merged = graphs;
  merged.insert(kind.graphs.begin(), kind.graphs.end());
  check_limits(merged.size(), bytes_of(merged));
  kind.graphs = std::move(merged);
  ++version_;
  make_room();
}

RunGraphs::Kind& RunGraphs::use(const RunKey& key) {
  const auto found = std::ranges::find(kinds_, key, &Kind::key);
  Kind& kind = found == kinds_.end() ? kinds_.emplace_back(Kind{.key = key}) : *found;
  kind.last_use = ++uses_;
  return kind;
}

void RunGraphs::make_room() {
  std::size_t bytes = 0;
  for (const Kind& kind : kinds_) bytes += kind.bytes();
  while (kinds_.size() > kMaxRunKeys || (bytes > kMaxGraphBytes && kinds_.size() > 1)) {
    const auto stalest = std::ranges::min_element(kinds_, {}, &Kind::last_use);
    bytes -= stalest->bytes();
    kinds_.erase(stalest);
  }
}

bool RunGraphs::has_run(const RunKey& key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(kinds_, key, &Kind::key);
  return found != kinds_.end() && found->count > 0;
}

RunKey RunGraphs::latest() const {
  const std::scoped_lock lock(mutex_);
  return latest_.value_or(RunKey());
}

DeviceGraphs RunGraphs::graphs_of(const RunKey& key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(kinds_, key, &Kind::key);
  return found == kinds_.end() ? DeviceGraphs() : found->graphs;
}

std::shared_ptr<const RuntimeGraph> RunGraphs::find(const RunKey& key, std::string_view device) const {
  const auto graphs = graphs_of(key);
  const auto found = graphs.find(device);
  return found == graphs.end() ? nullptr : found->second;
}

void RunGraphs::write_status(Json& json) const {
  const std::scoped_lock lock(mutex_);
  const auto write_kind = [&](const Kind& kind) {
    json.field("run_key", kind.key).field("count", kind.count).key("devices").array([&] {
      for (const auto& [device, graph] : kind.graphs) json.value(device);
    });
  };
  json.field("run_key", latest_).field("graph_version", version_).key("runs").array([&] {
    for (const Kind& kind : kinds_) json.object([&] { write_kind(kind); });
  });
}

}  // namespace runboard::debugger
