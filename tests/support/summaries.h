// Tensors for the SDK's event writer, and a host that a test logs to.
#pragma once

#include "runboard/event_writer.h"
#include "tests/support/board.h"

namespace runboard::testing {

[[nodiscard]] inline Tensor number_tensor(Steps shape, const Numbers& values) {
  Tensor tensor{.dtype = RUNBOARD_FLOAT64, .shape = std::move(shape), .bytes = {}, .strings = {}};
  for (const double value : values) tensor.bytes += wire::raw(value);
  return tensor;
}

[[nodiscard]] inline Tensor string_tensor(Steps shape, Strings values) {
  return {.dtype = RUNBOARD_STRING, .shape = std::move(shape), .bytes = {}, .strings = std::move(values)};
}

template <typename Number>
[[nodiscard]] Numbers unpacked(std::string_view bytes) {
  Numbers numbers;
  for (; bytes.size() >= sizeof(Number); bytes.remove_prefix(sizeof(Number))) {
    numbers.push_back(load_unaligned<Number>(bytes.data()));
  }
  return numbers;
}

// Asks one plugin's routes.
struct PluginBoard : Board {
  explicit PluginBoard(std::string name, const Launch& launch = {}) : Board(launch), plugin(std::move(name)) {}

  [[nodiscard]] Answer fetch(const std::string& route, const Headers& parameters = {}) const {
    const auto target = "/data/plugin/" + plugin + '/' + route + '?' + form_of(parameters);
    Answer answer = get(target);
    while (answer.status == 202) answer = get(target);
    return answer;
  }
  [[nodiscard]] Parsed ask(const std::string& route, const Headers& parameters = {}) const {
    return Parsed(fetch(route, parameters).body);
  }

  // Lets `write(EventWriter&)` fill a new file of a run, and waits until all of it is served. The marker that shows
  // this has no step or time beyond the run's own.
  void log(const std::string& run, const auto& write) {
    const auto marker = "marker" + std::to_string(files++);
    EventWriter writer(logdir() / run, kEpoch);
    write(writer);
    writer.add_tensor("text", {.tag = marker}, 0, string_tensor({}, {"written"}), kEpoch);
    writer.flush();
    wait_for("/data/plugin/text/text?" + form_of({{"run", run}, {"tag", marker}}), "written");
  }

  // The steps from 0 up to `count`, a second apart.
  static void add_curve(EventWriter& writer, std::string_view tag, std::int64_t count, const auto& value_at) {
    for (std::int64_t step = 0; step < count; ++step) {
      writer.add_scalar({.tag = tag}, step, value_at(step), kEpoch + static_cast<double>(step));
    }
  }

  std::string plugin;
  int files = 0;
};

}  // namespace runboard::testing
