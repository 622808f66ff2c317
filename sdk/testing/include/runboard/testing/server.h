// A real runboard on a free port, with a log directory of its own, and none of the user's flags or plugins.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "runboard/detail/environment.h"
#include "runboard/testing/client.h"
#include "runboard/testing/files.h"
#include "runboard/testing/process.h"
#include "runboard/testing/wait.h"

namespace runboard::testing {

// The host to test in: $RUNBOARD_BINARY, which runboard_add_plugin_test() sets, or else the one on PATH.
[[nodiscard]] inline std::string host_program() { return environment_variable("RUNBOARD_BINARY").value_or("runboard"); }

struct Launch {
  std::vector<std::string> flags{};        // After the defaults, which they can override.
  std::filesystem::path logdir{};          // By default a new, empty one.
  std::vector<std::string> environment{};  // NAME=value.
  std::vector<std::string> program{host_program()};
};

class Server {
 public:
  // Returns once the host listens. Throws, with what it printed, if it ends first.
  // It loads the plugins in $RUNBOARD_TEST_PLUGINS, which runboard_add_plugin_test() sets too.
  explicit Server(const Launch& launch = {})
      : logdir_(launch.logdir.empty() ? home_ / "logs" : launch.logdir), process_(command(launch)) {
    constexpr std::string_view kReady = " (Press CTRL+C to quit)";
    wait_until("runboard to start",
               [&] { return process_.errors().find(kReady) != std::string::npos || process_.has_ended(); });
    const auto said = process_.errors();
    if (process_.has_ended())
      throw std::runtime_error("runboard ended with " + std::to_string(process_.wait()) + ": " + said);
    const auto path = said.find('/', said.find(" at http://") + std::string_view(" at http://").size());
    port_ = static_cast<std::uint16_t>(std::stoi(said.substr(said.rfind(':', path) + 1)));
  }

  [[nodiscard]] const std::filesystem::path& logdir() const { return logdir_; }
  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] Process& process() { return process_; }

  [[nodiscard]] Answer call(const Call& request) const { return Client(port_).call(request); }
  [[nodiscard]] Answer get(const std::string& target) const { return call({.target = target}); }

  // Asks again and again until the body has this text, since logs load in the background. Throws if it never does.
  // NOLINTNEXTLINE(modernize-use-nodiscard): it is also called just to wait.
  Answer wait_for(const std::string& target, const std::string& text) const {
    Answer answer;
    try {
      wait_until(text, [&] { return (answer = get(target)).body.find(text) != std::string::npos; });
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(target + ": " + error.what() + "; the last answer was " + answer.body.substr(0, 1000));
    }
    return answer;
  }

 private:
  [[nodiscard]] std::vector<std::string> command(const Launch& launch) const {
    if (launch.logdir.empty()) std::filesystem::create_directory(logdir_);
    std::vector<std::string> words{
        "env", "RUNBOARD_PLUGIN_PATH=" + environment_variable("RUNBOARD_TEST_PLUGINS").value_or("")};
    for (const char* name : {"XDG_CONFIG_HOME=", "XDG_DATA_HOME=", "XDG_CACHE_HOME=", "TMPDIR="})
      words.push_back(name + home_.path().string());
    const std::vector<std::string> defaults{"--logdir=" + logdir_.string(), "--port=0", "--reload_interval=0.1"};
    for (const auto* part : {&launch.environment, &launch.program, &defaults, &launch.flags}) {
      words.insert(words.end(), part->begin(), part->end());
    }
    return words;
  }

  TemporaryDirectory home_;
  std::filesystem::path logdir_;
  Process process_;
  std::uint16_t port_ = 0;
};

}  // namespace runboard::testing
