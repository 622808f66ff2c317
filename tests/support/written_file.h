// An event file as a script writes it, one call after another. Each record comes a second after the one before.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "runboard/wire.h"
#include "tests/support/checks.h"
#include "tests/support/events.h"

namespace runboard::testing {

[[nodiscard]] inline Steps span(std::int64_t first, std::int64_t end, std::int64_t stride = 1) {
  Steps steps;
  for (auto step = first; step < end; step += stride) steps.push_back(step);
  return steps;
}

[[nodiscard]] inline Steps joined(const std::vector<Steps>& parts) {
  Steps steps;
  for (const Steps& part : parts) steps.insert(steps.end(), part.begin(), part.end());
  return steps;
}

class WrittenFile {
 public:
  // It is opened so many seconds after kEpoch. Its times are multiplied by `ticks`, as 1000 gives milliseconds.
  explicit WrittenFile(double opened, const std::string& host = "node", double ticks = 1)
      : name_("events.out.tfevents." + std::to_string(static_cast<std::int64_t>(kEpoch + opened)) + '.' + host),
        now_(opened),
        ticks_(ticks) {
    add(0, wire::bytes_field(3, "brain.Event:2"));
  }

  // Each value is the second at which it is written.
  WrittenFile& log(const std::string& tag, const Steps& steps) {
    for (const auto step : steps) log_value(tag, step, static_cast<float>(now_ + 1));
    return *this;
  }

  WrittenFile& log_value(const std::string& tag, std::int64_t step, float value) {
    ++now_;
    return add_value(step, wire::bytes_field(1, tag) + '\x15' + wire::raw(value));
  }

  // As in a training loop: each step of `tag`, and right after it the `rare` tag if that has the step too.
  WrittenFile& train(const std::string& tag, const Steps& steps, const std::string& rare, const Steps& rare_steps) {
    for (const auto step : steps) {
      log(tag, {step});
      if (std::ranges::count(rare_steps, step) > 0) log(rare, {step});
    }
    return *this;
  }

  WrittenFile& text(const std::string& tag, std::int64_t step, const std::string& words) {
    ++now_;
    const auto tensor = wire::integer_field(1, 7) + wire::bytes_field(8, words);
    return add_value(step, wire::bytes_field(1, tag) + plugin("text", "") + wire::bytes_field(8, tensor));
  }

  WrittenFile& image(const std::string& tag, std::int64_t step, const std::string& bytes) {
    ++now_;
    return add_value(step, wire::bytes_field(1, tag) + wire::bytes_field(4, wire::bytes_field(4, bytes)));
  }

  WrittenFile& hparams(const std::vector<std::pair<std::string, double>>& values) {
    std::string start;
    for (const auto& [name, value] : values) {
      start += wire::bytes_field(1, wire::bytes_field(1, name) + wire::bytes_field(2, wire::double_field(2, value)));
    }
    return add_value(
        0, wire::bytes_field(1, "_hparams_/session_start_info") + plugin("hparams", wire::bytes_field(3, start)));
  }

  // As PyTorch's add_hparams does it.
  WrittenFile& end_session() {
    const auto end = wire::bytes_field(4, wire::integer_field(1, 1));
    return add_value(0, wire::bytes_field(1, "_hparams_/session_end_info") + plugin("hparams", end));
  }

  WrittenFile& start(std::int64_t step) { return add(step, wire::bytes_field(7, wire::integer_field(1, 1))); }

  WrittenFile& wait(double seconds) {
    now_ += seconds;
    return *this;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Strings& events() const { return events_; }

  void write_to(const std::filesystem::path& folder) const {
    std::string bytes;
    for (const auto& event : events_) bytes += wire::record(event);
    write_file(folder / name_, bytes);
  }

 private:
  static std::string plugin(const std::string& name, const std::string& content) {
    return wire::bytes_field(9, wire::bytes_field(1, wire::bytes_field(1, name) + wire::bytes_field(2, content)));
  }

  WrittenFile& add_value(std::int64_t step, const std::string& value) {
    return add(step, wire::bytes_field(5, wire::bytes_field(1, value)));
  }

  WrittenFile& add(std::int64_t step, const std::string& fields) {
    events_.push_back(wire::double_field(1, (kEpoch + now_) * ticks_) + wire::integer_field(2, step) + fields);
    return *this;
  }

  std::string name_;
  double now_;
  double ticks_;
  Strings events_;
};

using WrittenFiles = std::vector<WrittenFile>;

}  // namespace runboard::testing
