// The arguments of one event. They are unpacked and parsed when asked for, which takes a microsecond or two.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/json.h"
#include "trace/trace.h"

namespace runboard::profile {

class Arguments {
 public:
  Arguments(const Trace& trace, Index event);
  explicit Arguments(const std::string& chrome_event);

  // As an object.
  void write(Json& json) const;

  // Nothing if there is no such argument, or it is no number. One in quotes counts.
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view name) const;
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  // A string's content, or any other value's JSON. Empty if there is no such argument.
  [[nodiscard]] std::string text(std::string_view name) const;
  // Those that are finite numbers.
  [[nodiscard]] std::vector<std::pair<std::string, double>> numbers() const;

 private:
  struct Argument {
    std::string name;
    std::string json;
  };

  void merge(const std::string& object);

  std::vector<Argument> arguments_;
};

}  // namespace runboard::profile
