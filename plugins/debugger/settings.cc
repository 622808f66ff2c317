#include "settings.h"

#include <limits>
#include <vector>

namespace runboard::debugger {
namespace {

// The host's own.
constexpr Flag<std::string> kHost{.name = "host", .default_value = nullptr, .help = ""};
constexpr Flag<bool> kBindAll{.name = "bind_all", .default_value = nullptr, .help = ""};
constexpr Flag<std::vector<std::string>> kSamples{.name = "samples_per_plugin", .default_value = nullptr, .help = ""};

std::optional<std::uint16_t> port_in(const Host& host, const Flag<std::int64_t>& flag) {
  const auto port = host.flag(flag);
  if (port > std::numeric_limits<std::uint16_t>::max()) throw FlagError(flag, "a port is at most 65535");
  return port > 0 ? std::optional(static_cast<std::uint16_t>(port)) : std::nullopt;
}

std::uint64_t size_in(const Host& host, const Flag<std::int64_t>& flag) {
  const auto size = host.flag(flag);
  if (size < 1) throw FlagError(flag, "must be at least 1");
  return static_cast<std::uint64_t>(size);
}

// TensorBoard's clients expect a small sample, so here all is not the default.
std::uint64_t sample_size_in(const Host& host) {
  constexpr std::uint64_t kDefault = 10;
  for (const auto& entries : host.flag(kSamples)) {
    for (const auto entry : split(entries, ',')) {
      if (trim(entry.substr(0, entry.find('='))) == "debugger") return host.sample_limit();
    }
  }
  return kDefault;
}

}  // namespace

Settings::Settings(const Host& host)
    : interactive_port(port_in(host, kInteractivePort)),
      pill_port(port_in(host, kPillPort)),
      memory_bytes(size_in(host, kMemoryBytes)),
      sizes{.file_bytes = size_in(host, kFileBytes), .total_bytes = size_in(host, kTotalBytes)},
      sample_size(sample_size_in(host)) {
  if (interactive_port && pill_port) {
    throw FlagError(kInteractivePort, "cannot be given with --" + std::string(kPillPort.name) + "; choose one mode");
  }
  if (pill_port && host.roots().empty()) throw FlagError(kPillPort, "needs a log directory to write to");
  if (!host.flag(kBindAll)) host_name = host.flag(kHost).empty() ? "localhost" : host.flag(kHost);
}

}  // namespace runboard::debugger
