#include "host/store/run_list.h"

#include <algorithm>

#include "host/store/partition_point.h"

namespace runboard::host {
namespace {

constexpr std::size_t kRunsInChunk = 128;

auto place_of_run(const std::vector<RunRef>& runs, std::string_view name) {
  return std::ranges::equal_range(runs, name, {}, [](const RunRef& run) { return std::string_view(run->name); });
}

}  // namespace

RunList::RunList(std::span<const RunRef> by_name) {
  while (!by_name.empty()) {
    const auto some = by_name.first(std::min(by_name.size(), kRunsInChunk));
    chunks_.push_back({.runs = std::make_shared<const std::vector<RunRef>>(some.begin(), some.end()),
                       .version = (*std::ranges::max_element(some, {}, &StoredRun::version))->version});
    by_name = by_name.subspan(some.size());
  }
}

std::size_t RunList::chunk_of(std::string_view name) const {
  return partition_point(0, chunks_.size() - 1,
                         [&](std::size_t each) { return chunks_[each].runs->back()->name < name; });
}

RunRef RunList::find(std::string_view name) const {
  if (empty()) return nullptr;
  const auto found = place_of_run(*chunks_[chunk_of(name)].runs, name);
  return found.empty() ? nullptr : found.front();
}

std::vector<const StoredRun*> RunList::changed_since(std::uint64_t version) const {
  std::vector<const StoredRun*> changed;
  for (const Chunk& chunk : chunks_) {
    if (chunk.version <= version) continue;
    for (const RunRef& run : *chunk.runs) {
      if (version == 0 || run->version > version) changed.push_back(run.get());
    }
  }
  return changed;
}

void RunList::renew(const RunRef& run) {
  if (empty()) return;
  Chunk& chunk = chunks_[chunk_of(run->name)];
  const auto found = place_of_run(*chunk.runs, run->name);
  if (found.empty() || found.front()->id != run->id) return;
  auto runs = std::make_shared<std::vector<RunRef>>(*chunk.runs);
  (*runs)[static_cast<std::size_t>(found.begin() - chunk.runs->begin())] = run;
  chunk = {.runs = std::move(runs), .version = std::max(chunk.version, run->version)};
}

}  // namespace runboard::host
