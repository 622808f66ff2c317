#include "tests/support/events.h"

#include <google/protobuf/text_format.h>

#include <numeric>
#include <stdexcept>

#include "runboard/event_writer.h"
#include "runboard/proto/event.pb.h"

namespace runboard::testing {

std::string event(const std::string& text) {
  proto::Event message;
  if (!google::protobuf::TextFormat::ParseFromString(text, &message))
    throw std::invalid_argument("not an event: " + text);
  return message.SerializeAsString();
}

std::string record(const std::string& text) { return wire::record(event(text)); }

std::string scalar(std::string_view tag, std::int64_t step, float value, double wall_time) {
  proto::Event message;
  message.set_wall_time(wall_time);
  message.set_step(step);
  auto& written = *message.mutable_summary()->add_values();
  written.set_tag(std::string(tag));
  written.set_simple_value(value);
  return wire::record(message.SerializeAsString());
}

std::string losses(std::int64_t first, std::int64_t last, double offset) {
  std::string bytes;
  for (auto step = first; step < last; ++step) {
    const double value = static_cast<double>(step) + offset;
    bytes += scalar("loss", step, static_cast<float>(value), kEpoch + value);
  }
  return bytes;
}

std::string session_start(std::int64_t step) {
  return record("wall_time: 1.7e9 step: " + std::to_string(step) + " session_log { status: 1 }");
}

std::vector<std::int64_t> steps_from(std::int64_t first, std::int64_t last) {
  std::vector<std::int64_t> steps(static_cast<std::size_t>(last - first));
  std::iota(steps.begin(), steps.end(), first);
  return steps;
}

}  // namespace runboard::testing
