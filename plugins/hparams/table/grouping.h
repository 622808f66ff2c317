// Which rows of the run table belong together.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/run_table.h"

namespace runboard::hparams {

// By the group's name. A row may be in none.
using Groups = std::map<std::string, std::vector<const Row*>>;

// Rows that agree on these hyperparameters. The parts of a session, such as "train" and "validation", stay apart.
[[nodiscard]] Groups group_by_hparams(std::span<const Row* const> rows, std::span<const std::string_view> names);

// Rows whose names give the same captures, or the same match if the pattern captures nothing. Throws BadRequest.
[[nodiscard]] Groups group_by_pattern(std::span<const Row* const> rows, std::string_view pattern);

// A job whose value is not finite, or is a 0 that stands for NaN, is named, and left out of the figures.
struct GroupResult {
  std::size_t count = 0;
  std::vector<std::string_view> nonfinite;
  std::optional<double> mean;
  std::optional<double> deviation;
};

[[nodiscard]] GroupResult summarise(const RunTable& table, std::span<const Row* const> rows, const Metric& metric);

}  // namespace runboard::hparams
