// A table of values, as CSV or aligned for a terminal.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "runboard/data.h"
#include "settings/value.h"

namespace runboard::hparams {

struct GridColumn {
  std::string title;
  std::vector<std::optional<Value>> cells{};
  bool is_result = false;   // A terminal gets it rounded.
  bool is_setting = false;  // A terminal that is too narrow goes without it.
};

using Grid = std::vector<GridColumn>;

[[nodiscard]] std::string grid_as_csv(const Grid& grid);
// `width` counts characters.
[[nodiscard]] std::string grid_as_text(const Grid& grid, std::size_t width);

// The shape of its main line in a few block characters, with "!" where it was not finite.
[[nodiscard]] std::string sparkline(const Series& series);

}  // namespace runboard::hparams
