// What the routes work with: the current catalog, and its traces, parsed in the background. Any thread may call it.
#pragma once

#include <memory>
#include <string_view>

#include "catalog.h"
#include "profile.h"
#include "runboard/host.h"
#include "scanner.h"
#include "trace_cache.h"

namespace runboard::profile {

class Profiles {
 public:
  Profiles(Host host, std::size_t memory_bytes)
      : cache_(host, memory_bytes), scanner_(host, [this](const Catalog& found) { cache_.keep_only(found); }) {}

  [[nodiscard]] Scanner& scanner() { return scanner_; }
  [[nodiscard]] std::shared_ptr<const Catalog> catalog() { return scanner_.current(); }

  // Waits a moment at most, and then throws StillWorking.
  // A damaged trace comes back with what was readable. Throws NotFound for unknown names.
  [[nodiscard]] std::shared_ptr<const Profile> ready(std::string_view run, std::string_view host) {
    return cache_.get(catalog()->trace(run, host));
  }

  // Value(const Profile&), which must be small and own all that it holds: it is kept even when the trace is evicted,
  // so that a tool can go through more hosts than fit in memory. Throws as ready() does.
  template <typename Value>
  [[nodiscard]] std::shared_ptr<const Value> summary(std::string_view run, std::string_view host) {
    return cache_.summaries_of(catalog()->trace(run, host))->get<Value>([&] { return Value(*ready(run, host)); });
  }

 private:
  TraceCache cache_;  // Before the scanner, which calls it from the start.
  Scanner scanner_;
};

}  // namespace runboard::profile
