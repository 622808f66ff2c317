// gRPC servers and calls, on messages as plain bytes. Optional: link runboard::rpc. Like the schemas, it is outside the
// ABI promise. gRPC itself is slow to load, so it lies in a companion library that the first use opens.
#pragma once

#include <dlfcn.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runboard/allowed_users.h"

namespace runboard::rpc {

// gRPC's own numbers. A peer may send others.
enum class Code : std::uint8_t {
  kOk = 0,
  kCancelled = 1,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
};

struct Status {
  Code code = Code::kOk;
  std::string message{};
};

// One end of a call. A unary call is a stream with one message each way. Use it from one thread at a time.
class Stream {
 public:
  virtual ~Stream() = default;
  // Blocks. False once the other end has sent all, or is gone.
  [[nodiscard]] virtual bool read(std::string& message) = 0;
  // False if the other end is gone.
  virtual bool write(std::string_view message) = 0;
};

class IncomingCall : public Stream {
 public:
  // Such as "127.0.0.1:50312".
  [[nodiscard]] virtual std::string peer() const = 0;
  [[nodiscard]] virtual bool is_cancelled() const = 0;
};

// Destroying it before finish() cancels it.
class OutgoingCall : public Stream {
 public:
  virtual void half_close() = 0;
  // Call it once, after read() has returned false.
  [[nodiscard]] virtual Status finish() = 0;
  // Any thread may call this one.
  virtual void cancel() = 0;
};

// Runs on a thread of its own for each call, and may block.
using Handler = std::function<Status(IncomingCall&)>;

struct ServerOptions {
  std::optional<std::string> host;    // Without one, every interface.
  std::uint16_t port = 0;             // 0 takes any free one.
  std::size_t max_message_bytes = 0;  // Reading a larger one throws std::length_error. Compressed calls are refused.
  std::map<std::string, Handler> methods;  // By path, such as "/package.Service/Method".
  AllowedUsers users{};                    // On loopback, calls of any other user are refused.
};

// Destroying it cancels the open calls, and waits for their handlers.
class Server {
 public:
  virtual ~Server() = default;
  [[nodiscard]] virtual std::uint16_t port() const = 0;
  [[nodiscard]] virtual bool is_on_loopback() const = 0;
};

class Library {
 public:
  virtual ~Library() = default;
  // Throws std::runtime_error, which says why, if it cannot listen.
  [[nodiscard]] virtual std::unique_ptr<Server> serve(ServerOptions options) const = 0;
  // `address` is "host:port". The call is in clear text, goes through no proxy, and fails when the time is up.
  [[nodiscard]] virtual std::unique_ptr<OutgoingCall> call(const std::string& address, const std::string& method,
                                                           std::chrono::milliseconds timeout) const = 0;
};

// The companion lies in lib/runboard of the installation that this process was started from.
[[nodiscard]] inline const Library& library() {
  static const Library& opened = []() -> const Library& {
    const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
    const auto path = prefix / "lib/runboard/librunboard_grpc.so";
    void* handle = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = handle == nullptr ? nullptr : ::dlsym(handle, "runboard_rpc_library");
    // NOLINTNEXTLINE(concurrency-mt-unsafe): it is per thread in glibc.
    if (entry == nullptr) throw std::runtime_error(std::string("gRPC cannot be loaded: ") + ::dlerror());
    return *reinterpret_cast<const Library* (*)()>(entry)();  // NOLINT(*-reinterpret-cast): as dlsym demands.
  }();
  return opened;
}

}  // namespace runboard::rpc
