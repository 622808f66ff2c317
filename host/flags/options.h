// The host's own flags, and what they ask for.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/flags/flag_values.h"
#include "host/ingest/cache.h"
#include "host/ingest/discovery.h"

namespace runboard::host {

[[nodiscard]] std::span<const FlagSpec> host_flags();

// Of two flags that exclude each other, the one from the higher layer is kept. Throws StartupError.
[[nodiscard]] FlagValues read_host_flags(std::span<const Setting> settings);

struct ListenOptions {
  std::optional<std::string> host;    // Nothing: all interfaces.
  std::optional<std::uint16_t> port;  // Nothing: the first free one from 6006 up. 0: any.
  bool reuses_port = false;
  std::string socket_path{};  // If set, it takes the place of the port.
};

struct Options {
  // Throws StartupError.
  explicit Options(FlagValues values);

  FlagValues flags;
  std::vector<LogRoot> roots;
  std::string data_location;  // The log directories, as the user gave them.
  ListenOptions listen;
  std::string path_prefix;
  std::string window_title;
  std::chrono::milliseconds reload_interval;
  std::map<std::string, std::int64_t> sample_limits;
  CacheOptions cache;
};

}  // namespace runboard::host
