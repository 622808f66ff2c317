// The gRPC service tensorflow.EventListener, and what the page is told about the programs that call it.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "runboard/json.h"
#include "runboard/rpc.h"
#include "stream/event_stream.h"
#include "updates.h"

namespace runboard::debugger {

// What a mode does with the calls. Each runs on a thread of its own, and may block or throw StreamError.
class Receiver {
 public:
  virtual ~Receiver() = default;
  virtual void receive_run(EventStream& stream) = 0;
  virtual void receive_tracebacks(std::string_view /*message*/) {}
  virtual void receive_source_files(std::string_view /*message*/) {}
};

class Listener {
 public:
  // Without a host, on every interface. Throws std::runtime_error if it cannot listen.
  Listener(const std::optional<std::string>& host, std::uint16_t port, const AllowedUsers& users, Receiver& receiver,
           Updates& updates);

  // Cancels the open calls, and waits for them to end.
  void stop() { server_.reset(); }

  [[nodiscard]] std::uint16_t port() const { return port_; }
  // The name by which a program reaches it.
  [[nodiscard]] const std::string& host_name() const { return host_name_; }
  [[nodiscard]] bool is_on_loopback() const { return is_on_loopback_; }
  [[nodiscard]] std::string address() const;

  void write_status(Json& json) const;

 private:
  struct Error {
    double time;
    std::string peer;
    std::string message;
  };

  [[nodiscard]] rpc::Status serve(rpc::IncomingCall& call, const std::function<void()>& work);
  [[nodiscard]] rpc::Handler run_handler(Receiver& receiver);
  [[nodiscard]] rpc::Handler message_handler(Receiver& receiver, void (Receiver::*receive)(std::string_view));

  Updates* updates_;
  std::string host_name_;
  std::uint16_t port_;
  bool is_on_loopback_ = false;
  std::atomic<std::size_t> unfinished_bytes_ = 0;
  std::atomic<std::size_t> open_calls_ = 0;
  std::atomic<std::uint64_t> total_streams_ = 0;
  mutable std::mutex mutex_;
  std::optional<std::string> last_peer_;
  std::deque<Error> errors_;
  std::unique_ptr<rpc::Server> server_;  // Last, so that its calls end before the rest does.
};

}  // namespace runboard::debugger
