// How often each tensor held NaN or an infinity, and when first. For one thread at a time.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/json.h"
#include "tensors/tensor_stats.h"

namespace runboard::debugger {

struct Alert {
  struct Tally {
    std::uint64_t count = 0;  // Of pills, not of elements.
    double first_micros = -1;
    double last_micros = -1;
  };

  [[nodiscard]] double first_micros() const;
  void write_fields(Json& json) const;

  std::string device;
  std::string tensor;              // "NODE:SLOT"
  std::array<Tally, 3> tallies{};  // NaN, -inf, +inf.
};

class Alerts {
 public:
  // Returns whether anything changed. Once it is full, other tensors are ignored.
  bool add(const std::string& device, const std::string& tensor, double micros, const TensorStats& stats);

  // In the order they first fired.
  [[nodiscard]] std::vector<Alert> report() const;

  [[nodiscard]] std::string backup() const;
  // Takes the sound entries. Returns false if there is anything else.
  bool restore(std::string_view backup);

 private:
  std::map<std::pair<std::string, std::string>, Alert> alerts_;
};

}  // namespace runboard::debugger
