// The kinds of run that were seen, with their graphs. Those not run for longest make room. Any thread may call it.
#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "interactive/runtime_graph.h"
#include "runboard/json.h"

namespace runboard::debugger {

using DeviceGraphs = std::map<std::string, std::shared_ptr<const RuntimeGraph>, std::less<>>;

// The graphs of one stream that came before the metadata that names their run. It belongs to the stream's thread.
class UnfiledGraphs {
 public:
  // `all_bytes` is shared by all streams.
  explicit UnfiledGraphs(std::atomic<std::size_t>& all_bytes) : all_bytes_(&all_bytes) {}
  UnfiledGraphs(const UnfiledGraphs&) = delete;
  UnfiledGraphs& operator=(const UnfiledGraphs&) = delete;
  ~UnfiledGraphs() { *all_bytes_ -= bytes_; }

  // Throws StreamError.
  void add(const SentGraph& sent);
  [[nodiscard]] bool empty() const { return graphs_.empty(); }
  [[nodiscard]] DeviceGraphs take();

 private:
  std::atomic<std::size_t>* all_bytes_;
  std::size_t bytes_ = 0;
  DeviceGraphs graphs_;
};

class RunGraphs {
 public:
  void count_run(const RunKey& key);
  // The graphs stay, since a program that has only paused would not send its own again.
  void forget_counts();
  // Replaces those of the same devices. Throws StreamError if the devices or their bytes are too many.
  void add(const RunKey& key, const DeviceGraphs& graphs);

  [[nodiscard]] UnfiledGraphs unfiled() { return UnfiledGraphs(unfiled_bytes_); }

  // Since forget_counts().
  [[nodiscard]] bool has_run(const RunKey& key) const;
  [[nodiscard]] RunKey latest() const;
  [[nodiscard]] DeviceGraphs graphs_of(const RunKey& key) const;
  // Null if there is none.
  [[nodiscard]] std::shared_ptr<const RuntimeGraph> find(const RunKey& key, std::string_view device) const;

  void write_status(Json& json) const;

 private:
  struct Kind {
    [[nodiscard]] std::size_t bytes() const;

    RunKey key;
    std::uint64_t count = 0;
    std::uint64_t last_use = 0;
    DeviceGraphs graphs{};
  };

  Kind& use(const RunKey& key);
  void make_room();

  std::atomic<std::size_t> unfiled_bytes_ = 0;
  mutable std::mutex mutex_;
  std::list<Kind> kinds_;  // In order of first arrival.
  std::optional<RunKey> latest_;
  std::uint64_t uses_ = 0;
  std::uint64_t version_ = 0;
};

}  // namespace runboard::debugger
