// A running host, with the shorthands that the project's own tests share.
#pragma once

#include <string>
#include <utility>

#include "runboard/testing/server.h"
#include "tests/support/checks.h"
#include "tests/support/events.h"
#include "tests/support/json.h"

namespace runboard::testing {

[[nodiscard]] inline std::string with_exerciser() {
  return "--plugin_dir=" + build_path("tests/fixtures/exerciser").string();
}

struct Board : Server {
  using Server::Server;

  [[nodiscard]] std::filesystem::path file_of(const std::string& run, const std::string& suffix = "") const {
    return logdir() / run / (kEventFile + suffix);
  }
  void append(const std::string& run, std::string_view bytes) const { append_file(file_of(run), bytes); }

  [[nodiscard]] Parsed json(const std::string& target) const { return Parsed(get(target).body); }

  void wait_until_loaded() const { wait_for("/data/changes", R"("loading":null)"); }

  [[nodiscard]] Steps steps_of(const std::string& run, const std::string& tag = "loss") const {
    const auto answer = get("/data/plugin/scalars/scalars?run=" + run + "&tag=" + tag);
    Steps steps;
    if (answer.status != 200) return steps;
    for (const Parsed& point : Parsed(answer.body).items()) steps.push_back(point.at(1).integer());
    return steps;
  }

  void wait_for_steps(const std::string& run, const Steps& wanted, const std::string& tag = "loss") const {
    BOOST_CHECK_NO_THROW(wait_until("the steps of " + run, [&] { return steps_of(run, tag) == wanted; }));
    BOOST_TEST_REQUIRE(steps_of(run, tag) == wanted, kEach);
  }
};

struct ExerciserBoard : Board {
  ExerciserBoard() : Board({.flags = {with_exerciser()}}) { wait_until_loaded(); }

  static std::string route(const std::string& path) { return "/data/plugin/exerciser/" + path; }
  void wait_for_waiting(int count) const { wait_for(route("waiting"), "<" + std::to_string(count) + ">"); }
};

struct Outcome {
  int code;
  std::string output;
  std::string errors;
};

// Runs a command to its end.
[[nodiscard]] inline Outcome run_command(Strings command) {
  Process process(std::move(command));
  const int code = process.wait();
  return {.code = code, .output = process.output(), .errors = process.errors()};
}

// Runs the host to its end, without the user's own flags and plugins. It is ended if it starts to serve instead.
[[nodiscard]] inline Outcome run_host(const Strings& arguments, const Strings& environment = {}) {
  const TemporaryDirectory home;
  Strings command{"timeout",
                  "20",
                  "env",
                  "RUNBOARD_PLUGIN_PATH=",
                  "XDG_CONFIG_HOME=" + home.path().string(),
                  "XDG_DATA_HOME=" + home.path().string(),
                  "XDG_CACHE_HOME=" + home.path().string()};
  command.insert(command.end(), environment.begin(), environment.end());
  command.push_back(host_program());
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run_command(std::move(command));
}

}  // namespace runboard::testing
