// The debugger's flags, and what they come to.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "pills/pill_files.h"
#include "runboard/allowed_users.h"
#include "runboard/flag.h"
#include "runboard/host.h"

namespace runboard::debugger {

inline constexpr Flag<std::int64_t> kInteractivePort{
    .name = "debugger_port",
    .default_value = "-1",
    .help = "Debug TensorFlow programs step by step: they connect to this gRPC port of --host."};
inline constexpr Flag<std::int64_t> kPillPort{
    .name = "debugger_data_server_grpc_port",
    .default_value = "-1",
    .help = "Instead, record the health pills that programs send to this gRPC port, in the first log directory."};
inline constexpr Flag<std::int64_t> kMemoryBytes{.name = "debugger_memory_bytes",
                                                 .default_value = "1073741824",
                                                 .help = "The memory for the values of all watched tensors."};
inline constexpr Flag<std::int64_t> kFileBytes{.name = "debugger_file_bytes",
                                               .default_value = "524288000",
                                               .help = "The size at which a new file of health pills begins."};
inline constexpr Flag<std::int64_t> kTotalBytes{
    .name = "debugger_total_bytes",
    .default_value = "1000000000",
    .help = "When a new file of health pills begins, the oldest are deleted until the rest are smaller than this."};

struct Settings {
  // Throws FlagError.
  explicit Settings(const Host& host);

  std::optional<std::uint16_t> interactive_port;
  std::optional<std::uint16_t> pill_port;
  std::optional<std::string> host_name;  // Without one, every interface.
  AllowedUsers users;
  std::size_t memory_bytes;
  PillFiles::Sizes sizes;
  std::uint64_t sample_size;  // 0 means all.
};

}  // namespace runboard::debugger
