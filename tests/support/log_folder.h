// A log directory that the commands read.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>

#include "runboard/text.h"
#include "tests/support/board.h"

namespace runboard::testing {

struct LogFolder {
  // As a job left it this long ago.
  void put(const std::string& path, std::string_view bytes, std::chrono::seconds age = std::chrono::hours(100)) const {
    write_file(logs / path, bytes);
    std::filesystem::last_write_time(logs / path, std::filesystem::file_time_type::clock::now() - age);
  }

  [[nodiscard]] Outcome command(Strings words) const {
    words.insert(words.end(), {"--logdir", logs});
    words.insert(words.end(), flags.begin(), flags.end());
    return run_host(words);
  }

  // A line "JOB TAG STEP=VALUE ..." for each series, with the points of all attempts.
  [[nodiscard]] std::string points() const {
    const Outcome outcome = command({"export", "--format", "jsonl"});
    BOOST_TEST_REQUIRE(outcome.code == 0, outcome.errors);
    std::string text;
    std::string latest;
    for (const auto line : split(outcome.output, '\n')) {
      const Parsed row(line);
      const auto series = row["run"].text() + ' ' + row["tag"].text();
      if (series != latest) text += (text.empty() ? "" : "\n") + series;
      latest = series;
      const auto value = line.substr(line.find("\"value\":") + 8);
      auto number = replace_all(std::string(value.substr(0, value.find(','))), "\"", "");
      if (number.ends_with(".0")) number.resize(number.size() - 2);
      text += ' ' + std::to_string(row["step"].integer()) + '=' + number;
    }
    return text;
  }

  // The rows of `runboard runs`, by name.
  [[nodiscard]] std::map<std::string, Parsed> jobs() const {
    const Outcome outcome = command({"runs", "--format", "json"});
    BOOST_TEST_REQUIRE(outcome.code == 0, outcome.errors);
    std::map<std::string, Parsed> rows;
    for (const Parsed& row : Parsed(outcome.output).items()) rows.emplace(row["run"].text(), row);
    return rows;
  }

  // "JOB=STATUS ...".
  [[nodiscard]] std::string statuses() const {
    std::string text;
    for (const auto& [name, row] : jobs()) text += (text.empty() ? "" : " ") + name + '=' + row["status"].text();
    return text;
  }

  [[nodiscard]] std::string complaints() const { return command({"runs"}).errors; }

  TemporaryDirectory scratch;
  std::filesystem::path logs = scratch / "logs";
  Strings flags;
};

}  // namespace runboard::testing
