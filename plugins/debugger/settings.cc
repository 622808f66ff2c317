#include "settings.h"

#include <limits>

namespace runboard::debugger {
namespace {

// TensorBoard's clients expect a small sample, so here all is not the default.
constexpr std::uint64_t kDefaultSampleSize = 10;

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

}  // namespace

Settings::Settings(const Host& host)
    : interactive_port(port_in(host, kInteractivePort)),
      pill_port(port_in(host, kPillPort)),
      host_name(host.listen_address()),
      users(host.flag(kAllowUsers)),
      memory_bytes(size_in(host, kMemoryBytes)),
      sizes{.file_bytes = size_in(host, kFileBytes), .total_bytes = size_in(host, kTotalBytes)},
      sample_size(host.sample_limit(kDefaultSampleSize)) {
  if (interactive_port && pill_port) {
    throw FlagError(kInteractivePort, "cannot be given with --" + std::string(kPillPort.name) + "; choose one mode");
  }
  const auto directories = host.log_directories();
  if (pill_port && (directories.empty() || directories.front().path.remote() != nullptr)) {
    throw FlagError(kPillPort, "needs a log directory to write to, and the first one must be on a disk");
  }
  if (!host.is_serving()) interactive_port = pill_port = std::nullopt;
}

}  // namespace runboard::debugger
