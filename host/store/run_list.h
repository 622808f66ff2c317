// Runs by name. A copy shares them in chunks, so replacing one, or finding those that changed, costs little among many.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "host/store/run.h"

namespace runboard::host {

class RunList {
 public:
  RunList() = default;
  explicit RunList(std::span<const RunRef> by_name);

  [[nodiscard]] bool empty() const { return chunks_.empty(); }
  // Null if there is none.
  [[nodiscard]] RunRef find(std::string_view name) const;
  [[nodiscard]] std::vector<const StoredRun*> all() const { return changed_since(0); }
  [[nodiscard]] std::vector<const StoredRun*> changed_since(std::uint64_t version) const;

  // Does nothing unless it has an earlier state of that run.
  void renew(const RunRef& run);

 private:
  struct Chunk {
    std::shared_ptr<const std::vector<RunRef>> runs;
    std::uint64_t version;  // The highest of theirs.
  };

  // The only one that may have the name. There must be some.
  [[nodiscard]] std::size_t chunk_of(std::string_view name) const;

  std::vector<Chunk> chunks_;
};

}  // namespace runboard::host
