// Streams health pills to a debugger as fast as it takes them. Usage: send_pills PORT RUNS NODES
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "runboard/rpc.h"
#include "tests/support/debug_events.h"

int main(int count, char** arguments) try {
  using namespace runboard;
  if (count != 4) throw std::invalid_argument("usage: send_pills PORT RUNS NODES");
  std::vector<std::string> pills;
  for (int node = 0; node < std::stoi(arguments[3]); ++node) {
    auto pill = testing::pill_event("layer" + std::to_string(node) + "/Relu", node);
    pill.device = "/job:localhost/replica:0/task:0/device:CPU:0";
    pills.push_back(pill.encode());
  }
  const auto& library = rpc::library();
  const auto began = std::chrono::steady_clock::now();
  for (int run = 1; run <= std::stoi(arguments[2]); ++run) {
    const auto stream =
        library.call(std::string("127.0.0.1:") + arguments[1], testing::kSendEvents, std::chrono::minutes(5));
    std::string reply;
    if (stream->write(testing::run_start_event(run)) && stream->read(reply)) {
      for (const auto& pill : pills) stream->write(pill);
    }
    stream->half_close();
    while (stream->read(reply)) {
    }
    if (const auto status = stream->finish(); status.code != rpc::Code::kOk) throw std::runtime_error(status.message);
  }
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
