// The charts that training code has asked for.
#pragma once

#include <string>
#include <vector>

#include "runboard/data.h"
#include "runboard/json.h"

namespace runboard::custom_scalars {

inline constexpr const char* kName = "custom_scalars";

// The tags of a line, and of the two edges of the band about it.
struct Margin {
  std::string value;
  std::string lower;
  std::string upper;
};

struct Chart {
  std::string title;
  bool has_margins = false;
  std::vector<std::string> patterns;  // Each matches at the start of a tag.
  std::vector<Margin> margins;
};

struct Category {
  std::string title;
  std::vector<Chart> charts;
  bool closed = false;
};

struct Layout {
  // A run whose layout cannot be read.
  struct Fault {
    std::string run;
    std::string reason;
  };

  // The last layout of each run, merged in the order of their names. The first chart of a title wins.
  explicit Layout(const Snapshot& snapshot);

  // As TensorBoard's route has it.
  [[nodiscard]] Json json() const;

  std::vector<Category> categories;
  std::vector<Fault> faults;
};

}  // namespace runboard::custom_scalars
