// The rows of the page's table of ops. They own their names, so they may outlive their trace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "profile.h"
#include "runboard/json.h"

namespace runboard::profile::analysis {

// In a table of ops, kernels or event names. Those with the least time are left out, and counted.
inline constexpr std::size_t kMaxTableRows = 100'000;

struct OpRow {
  // As fields.
  void write(Json& json) const;

  Op op;
  std::uint64_t count = 0;
  double total_us = 0;
  double self_us = 0;
  double launched_us = 0;  // Of the accelerator's work that it asked for itself.
  std::string hlo_module{};
  std::string hlo_instruction{};
};

struct OpTable {
  explicit OpTable(const Profile& profile);

  bool are_ops = true;      // A trace that has none gets a row for each name of an event.
  std::vector<OpRow> rows;  // The most self time first.
  std::size_t omitted = 0;
};

}  // namespace runboard::profile::analysis
