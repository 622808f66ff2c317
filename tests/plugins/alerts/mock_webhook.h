// A receiver on loopback that keeps what is posted to it.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "tests/support/board.h"
#include "tests/support/ports.h"

namespace runboard::testing {

class MockWebhook {
 public:
  static constexpr int kHangs = 0;

  MockWebhook() = default;
  MockWebhook(const MockWebhook&) = delete;
  MockWebhook& operator=(const MockWebhook&) = delete;
  ~MockWebhook() { ::shutdown(port_.socket(), SHUT_RDWR); }

  [[nodiscard]] std::string url() const {
    return "http://127.0.0.1:" + std::to_string(port_.number()) + "/hooks/SECRET";
  }

  // Those that it has accepted, once there are so many.
  [[nodiscard]] std::vector<Parsed> messages(std::size_t least = 0) {
    wait_until("messages", [&] { return accepted().size() >= least; });
    return accepted();
  }

  std::atomic<int> status = 200;
  std::atomic<int> tries = 0;

 private:
  std::vector<Parsed> accepted() {
    const std::scoped_lock lock(mutex_);
    return accepted_;
  }

  // Each message ends with a line feed after a brace.
  void answer(Descriptor client) {
    std::string request;
    std::array<char, 4096> bytes{};
    while (!request.ends_with("}\n")) {
      const auto count = ::read(client.get(), bytes.data(), bytes.size());
      if (count <= 0) return;
      request.append(bytes.data(), static_cast<std::size_t>(count));
    }
    const int code = status;
    ++tries;
    const std::scoped_lock lock(mutex_);
    if (code == kHangs) return hanging_.push_back(std::move(client));
    if (code == 200) accepted_.emplace_back(request.substr(request.find("\r\n\r\n")));
    write_all(client, "client", "HTTP/1.1 " + std::to_string(code) + " Mock\r\nContent-Length: 0\r\n\r\n");
  }

  void serve() {
    for (int client = 0; (client = ::accept4(port_.socket(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;)
      answer(Descriptor(client));
  }

  TakenPort port_;
  std::mutex mutex_;
  std::vector<Parsed> accepted_;
  std::vector<Descriptor> hanging_;
  std::jthread thread_{[this] { serve(); }};
};

}  // namespace runboard::testing
