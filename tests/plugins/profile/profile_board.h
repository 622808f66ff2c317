// A host with profiles that a test writes, or copies from the fixtures.
#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "runboard/text.h"
#include "tests/support/board.h"

namespace runboard::testing {

struct ProfileBoard : Board {
  using Board::Board;

  static std::string route(const std::string& path) { return "/data/plugin/profile/" + path; }
  static std::string data_route(const std::string& tool, const std::string& host, const std::string& run = ".") {
    return route("data?run=" + percent_encoded(run) + "&tag=" + tool + "&host=" + percent_encoded(host));
  }
  // A complete event of PyTorch's, on one thread.
  static std::string op(const std::string& name, int start, int duration) {
    return R"({"ph": "X", "cat": "cpu_op", "name": ")" + name + R"(", "pid": 1, "tid": 1, "ts": )" +
           std::to_string(start) + R"(, "dur": )" + std::to_string(duration) + "}";
  }
  static std::string trace_of(const std::string& events) { return R"({"traceEvents": [)" + events + "]}"; }

  // In the order of the alphabet.
  static Strings names_in(const Parsed& table) {
    Strings names;
    for (const Parsed& row : table.items()) names.push_back(row["name"].text());
    std::ranges::sort(names);
    return names;
  }

  static Parsed row_of(const Parsed& table, const std::string& name) {
    for (const Parsed& row : table.items()) {
      if (row["name"].text() == name) return row;
    }
    throw std::runtime_error("there is no row " + name);
  }

  void copy(const std::string& fixture) const {
    std::filesystem::copy(source_path("tests/fixtures/profile/" + fixture), logdir(),
                          std::filesystem::copy_options::recursive);
  }
  void add(const std::string& host, std::string_view bytes) const {
    write_file(logdir() / (host + ".trace.json"), bytes);
  }

  // Each waits until the file has been found.
  [[nodiscard]] Answer ask(const std::string& tool, const std::string& host, const std::string& run = ".") const {
    Answer answer;
    wait_until("the host " + host, [&] { return (answer = get(data_route(tool, host, run))).status != 404; });
    return answer;
  }
  [[nodiscard]] Parsed data(const std::string& tool, const std::string& host, const std::string& run = ".") const {
    const Answer answer = ask(tool, host, run);
    BOOST_TEST_REQUIRE(answer.status == 200, answer.body);
    return Parsed(answer.body);
  }
  [[nodiscard]] Parsed about(const std::string& host, const std::string& run = ".") const {
    return Parsed(wait_for(route("about?run=" + run + "&host=" + host), "event_count").body);
  }
};

}  // namespace runboard::testing
