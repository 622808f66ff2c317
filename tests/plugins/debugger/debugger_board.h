// A host with its debugger port open, and the calls that a program and a browser make to it.
#pragma once

#include <memory>

#include "runboard/rpc.h"
#include "tests/support/board.h"
#include "tests/support/debug_events.h"
#include "tests/support/ports.h"

namespace runboard::testing {

inline constexpr const char* kInteractive = "--debugger_port=";
inline constexpr const char* kPills = "--debugger_data_server_grpc_port=";

using Stream = std::unique_ptr<rpc::OutgoingCall>;

[[nodiscard]] inline std::string next_reply(rpc::OutgoingCall& stream) {
  std::string reply;
  BOOST_TEST_REQUIRE(stream.read(reply), "the stream has ended instead of replying");
  return reply;
}

struct Ending {
  rpc::Status status;
  int replies = 0;  // That had not been read.
};

[[nodiscard]] inline Ending end_of(rpc::OutgoingCall& stream) {
  stream.half_close();
  int replies = 0;
  for (std::string reply; stream.read(reply);) ++replies;
  return {.status = stream.finish(), .replies = replies};
}

inline void expect_clean_end(rpc::OutgoingCall& stream, int replies = 0) {
  const Ending ending = end_of(stream);
  BOOST_TEST((ending.status.code == rpc::Code::kOk), ending.status.message);
  BOOST_TEST(ending.replies == replies);
}

struct DebuggerPort {
  std::uint16_t grpc_port = free_port();
};

struct DebuggerBoard : DebuggerPort, Board {
  explicit DebuggerBoard(const std::string& mode = kInteractive, Launch launch = {})
      : Board((launch.flags.push_back(mode + std::to_string(grpc_port)), launch)) {}

  static std::string route(const std::string& path, const Headers& parameters = {}) {
    return "/data/plugin/debugger/" + path + '?' + form_of(parameters);
  }

  [[nodiscard]] Parsed ask(const std::string& path, const Headers& parameters = {}) const {
    const auto answer = get(route(path, parameters));
    BOOST_TEST_REQUIRE(answer.status == 200, path << ": " << answer.body);
    return Parsed(answer.body);
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): most are sent for their effect.
  Answer post(const std::string& path, const Headers& form = {}) const {
    return call({.method = "POST",
                 .target = route(path),
                 .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
                 .body = form_of(form)});
  }

  [[nodiscard]] Stream open(const std::string& method = kSendEvents) const {
    return rpc::library().call("127.0.0.1:" + std::to_string(grpc_port), method, kPatience);
  }

  void set_gate(const std::string& node, const std::string& state, const std::string& slot = "0") const {
    const Headers change{{"mode", "set_state"},
                         {"node_name", node},
                         {"output_slot", slot},
                         {"debug_op", "DebugIdentity"},
                         {"state", state}};
    BOOST_TEST(ask("gated_grpc", change)["state"].text() == state);
  }

  // Waits for it.
  Parsed next_message() { return ask("comm", {{"pos", std::to_string(++messages_read)}}); }

  void step() {
    next_message();
    post("ack");
  }

  // A run that has been let past its start.
  [[nodiscard]] Stream begin_run() {
    auto stream = open();
    stream->write(run_start_event());
    step();
    std::ignore = next_reply(*stream);
    return stream;
  }

  // Stores these values, as watches in a run of their own.
  void send(const std::vector<TensorEvent>& tensors) {
    post("continue", {{"runs", "1"}});
    const auto stream = open();
    for (const auto& tensor : tensors) stream->write(tensor.encode());
    expect_clean_end(*stream);
    post("pause");
    messages_read = ask("status")["session"]["message_count"].integer();
  }

  [[nodiscard]] std::string data(const std::string& node, Headers parameters = {}) const {
    parameters.emplace_back("watch_key", node + ":0:DebugIdentity");
    return get(route("tensor_data", parameters)).body;
  }

  std::int64_t messages_read = 0;
};

[[nodiscard]] inline std::string as_data(const std::string& list) {
  return R"({"tensor_data":)" + list + R"(,"error":null})";
}

}  // namespace runboard::testing
