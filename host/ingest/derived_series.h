// Asks the plugins that derive series, and publishes what they give. One thread drives it.
#pragma once

#include <cstdint>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "host/store/store.h"
#include "runboard/abi.h"

namespace runboard::host {

struct NamedDeriver {
  std::string plugin;
  const runboard_deriver* table;
};

using Derivers = std::vector<NamedDeriver>;

class DerivedSeries {
 public:
  explicit DerivedSeries(Store& store) : store_(&store) {}

  void update(const Derivers& derivers, const std::stop_token& stop);

 private:
  class Round;

  using SeriesByTag = std::map<std::string, std::shared_ptr<StoredSeries>, std::less<>>;

  struct OfAttempt {
    std::string job;
    std::map<const runboard_deriver*, SeriesByTag> by_deriver;
  };

  void publish(std::uint64_t attempt_id, const OfAttempt& derived);
  void withdraw(const runboard_deriver* deriver);

  Store* store_;
  std::map<const runboard_deriver*, std::uint64_t> seen_versions_;
  std::map<std::uint64_t, OfAttempt> attempts_;  // By id.
  std::uint64_t pruned_version_ = 0;
  std::uint64_t failed_version_ = 0;  // Withdrawing series is itself a change, and no reason to try again.
};

}  // namespace runboard::host
