#include "tensors/tensor_store.h"

#include <algorithm>
#include <utility>

#include "bounds.h"
#include "runboard/http.h"
#include "stream/stream_error.h"
#include "tensors/lists.h"

namespace runboard::debugger {
namespace {

// What it really takes, which for a scalar is far more than its bytes.
std::size_t footprint_of(const Value& value) {
  constexpr std::size_t kOverhead = 400;
  std::size_t bytes = kOverhead + value.bytes.size() + (2 * sizeof(double) * value.shape.size());
  for (const auto& text : value.strings) bytes += sizeof(std::string) + text.size();
  return bytes;
}

void write_pill(Json& json, const std::optional<TensorStats>& stats) {
  if (stats) {
    json.value(stats->items());
  } else {
    json.value(nullptr);
  }
}

}  // namespace

void TensorStore::add(const WatchKey& key, const std::string& device, std::uint64_t position, Entry entry) {
  Json outline;
  write_outline(outline, entry->value);

  const std::scoped_lock lock(mutex_);
  auto found = by_key_.find(key.text());
  if (found == by_key_.end()) {
    if (watches_.size() == kMaxWatchKeys) throw OverLimit("too many different tensors were sent", kMaxWatchKeys);
    found = by_key_.emplace(key.text(), &watches_.emplace_back(Watch{.key = key})).first;
  }
  Watch& watch = *found->second;
  if (!watch.kept.empty()) eviction_order_.erase(rank_of(watch));
  watch.device = device;
  watch.position = position;
  watch.outline = outline.take();
  watch.stats = entry->stats;
  watch.sent_bytes += entry->value.sent_bytes;
  bytes_ += footprint_of(entry->value);
  watch.kept.push_back({.position = position, .entry = std::move(entry)});
  ++watch.count;
  eviction_order_.insert(rank_of(watch));

  while (watch.sent_bytes > kWatchBytes && watch.kept.size() > 1) evict_oldest_of(watch);
  // The value that just came ranks last, and stays.
  while (bytes_ > byte_limit_ && std::get<1>(*eviction_order_.begin()) != position) {
    evict_oldest_of(*std::get<Watch*>(*eviction_order_.begin()));
  }
  ++version_;
}

void TensorStore::clear() {
  const std::scoped_lock lock(mutex_);
  eviction_order_.clear();
  by_key_.clear();
  watches_.clear();
  bytes_ = 0;
  ++version_;
}

void TensorStore::evict_oldest_of(Watch& watch) {
  eviction_order_.erase(rank_of(watch));
  const Value& oldest = watch.kept.front().entry->value;
  watch.sent_bytes -= oldest.sent_bytes;
  bytes_ -= footprint_of(oldest);
  watch.kept.pop_front();
  if (!watch.kept.empty()) eviction_order_.insert(rank_of(watch));
}

const TensorStore::Watch& TensorStore::watch_of(std::string_view key) const {
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) throw NotFound("no value has come for the watch key " + in_quotes(key));
  return *found->second;
}

std::vector<TensorStore::Entry> TensorStore::at(std::string_view key, const SliceItem& time_indices) const {
  const std::scoped_lock lock(mutex_);
  const Watch& watch = watch_of(key);
  const Slice times({static_cast<std::int64_t>(watch.count)}, {time_indices});
  if (times.cells() > kMaxAnsweredElements) throw ValueError("these are too many time indices; ask for fewer");
  const auto first_kept = watch.count - watch.kept.size();
  std::vector<Entry> entries;
  for (const auto index : times.positions()) {
    entries.push_back(index < first_kept ? nullptr : watch.kept[index - first_kept].entry);
  }
  return entries;
}

Json TensorStore::recent_pills(std::string_view key) const {
  const std::scoped_lock lock(mutex_);
  const Watch& watch = watch_of(key);
  const auto count = std::min(watch.kept.size(), kMaxListedPills);
  Json json;
  json.object([&] {
    json.field("first", watch.count - count).key("pills").array([&] {
      for (auto index = watch.kept.size() - count; index < watch.kept.size(); ++index) {
        write_pill(json, watch.kept[index].entry->stats);
      }
    });
  });
  return json;
}

Json TensorStore::table() const {
  const std::scoped_lock lock(mutex_);
  Json json;
  const auto write_row = [&](const Watch& watch) {
    json.field("watch_key", watch.key.text()).field("device_name", watch.device);
    watch.key.write_fields(json);
    json.field("count", watch.count).field("first_kept", watch.count - watch.kept.size()).field("pos", watch.position);
    write_pill(json.raw(watch.outline).key("pill"), watch.stats);
  };
  json.object([&] {
    json.key("tensors").array([&] {
      for (const Watch& watch : watches_) json.object([&] { write_row(watch); });
    });
  });
  return json;
}

}  // namespace runboard::debugger
