// A gRPC server on loopback with one unary method, in place of a trainer's or a TPU master's.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "runboard/rpc.h"

namespace runboard::testing {

class MockService {
 public:
  // Writes the reply, if there is to be one.
  using Behaviour = std::function<rpc::Status(const std::string& request, rpc::IncomingCall&)>;

  [[nodiscard]] static Behaviour replying(std::string reply) {
    return [reply = std::move(reply)](const std::string&, rpc::IncomingCall& call) {
      call.write(reply);
      return rpc::Status{};
    };
  }

  [[nodiscard]] static Behaviour failing(rpc::Code code, const std::string& message) {
    return [=](const std::string&, rpc::IncomingCall&) { return rpc::Status{.code = code, .message = message}; };
  }

  explicit MockService(Behaviour behaviour, const std::string& method = "/tensorflow.ProfilerService/Profile")
      : behaviour_(std::move(behaviour)),
        server_(rpc::library().serve(
            {.host = "127.0.0.1", .max_message_bytes = 1U << 20U, .methods = {{method, [this](rpc::IncomingCall& call) {
                                                                                 return handle(call);
                                                                               }}}})) {}

  [[nodiscard]] std::string port() const { return std::to_string(server_->port()); }
  [[nodiscard]] std::string address() const { return "127.0.0.1:" + port(); }
  // What runboard calls its files.
  [[nodiscard]] std::string host() const { return "127.0.0.1_" + port(); }
  [[nodiscard]] int calls_ended() const { return calls_ended_; }

  [[nodiscard]] std::vector<std::string> requests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }

 private:
  rpc::Status handle(rpc::IncomingCall& call) {
    std::string request;
    if (!call.read(request)) return {.code = rpc::Code::kInvalidArgument};
    {
      const std::scoped_lock lock(mutex_);
      requests_.push_back(request);
    }
    auto status = behaviour_(request, call);
    ++calls_ended_;
    return status;
  }

  Behaviour behaviour_;
  mutable std::mutex mutex_;
  std::vector<std::string> requests_;
  std::atomic<int> calls_ended_ = 0;
  std::unique_ptr<rpc::Server> server_;
};

}  // namespace runboard::testing
