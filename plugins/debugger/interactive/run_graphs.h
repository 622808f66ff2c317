// The kinds of run that were seen, with their graphs. Those not run for longest make room. Any thread may call it.
#pragma once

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

class RunGraphs {
 public:
  void count_run(const RunKey& key);
  // Replaces those of the same devices. Throws StreamError if the devices are too many.
  void add(const RunKey& key, const DeviceGraphs& graphs);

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

  mutable std::mutex mutex_;
  std::list<Kind> kinds_;  // In order of first arrival.
  std::optional<RunKey> latest_;
  std::uint64_t uses_ = 0;
  std::uint64_t version_ = 0;
};

}  // namespace runboard::debugger
