// `runboard mcp`: the logs as tools for a language model, over the Model Context Protocol on stdin and stdout.
#include "runboard/plugin.h"

#include <poll.h>
#include <unistd.h>

#include <array>

#include "protocol.h"
#include "runboard/detail/console.h"

namespace runboard::mcp {
namespace {

constexpr std::size_t kLongestMessage = std::size_t{1} << 20U;
constexpr int kLookForStopMs = 100;

class Mcp {
 public:
  static void describe(Description<Mcp>& plugin) {
    plugin.name("mcp").version(kVersion).needs(RUNBOARD_ANNOTATIONS_ID).needs(RUNBOARD_PROCESS_ID);
    plugin.program(
        {.name = "mcp", .help = "Answer an agent's questions, as a Model Context Protocol server.", .follows = true},
        &Mcp::serve);
  }

  explicit Mcp(Host host) : host_(host) {}

 private:
  // Empty at the end of the input, and once the host is stopping.
  [[nodiscard]] std::string read_some() const {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
    while (::poll(&input, 1, kLookForStopMs) <= 0) {
      if (host_.is_stopping()) return "";
    }
    std::array<char, BUFSIZ> bytes{};
    return {bytes.data(),
            static_cast<std::size_t>(std::max<ssize_t>(::read(STDIN_FILENO, bytes.data(), bytes.size()), 0))};
  }

  [[nodiscard]] int serve(const Request& /*request*/) const {
    Protocol protocol(host_);
    std::string line;
    const auto end_line = [&] {
      detail::print(line.size() > kLongestMessage ? Protocol::refusal_of_long_line() : protocol.answer(line));
      line.clear();
    };
    for (auto bytes = read_some(); !bytes.empty(); bytes = read_some()) {
      for (const char byte : bytes) {
        if (byte == '\n') {
          end_line();
        } else if (line.size() <= kLongestMessage) {
          line += byte;
        }
      }
    }
    end_line();
    return 0;
  }

  Host host_;
};

}  // namespace
}  // namespace runboard::mcp

RUNBOARD_PLUGIN(runboard::mcp::Mcp)
