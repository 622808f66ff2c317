// One formula on one attempt, kept up to date at the cost of the new points.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formula.h"
#include "runboard/deriver.h"
#include "runboard/job_table.h"

namespace runboard::derive {

// The series and hyperparameters that a formula stands for in one attempt.
struct Operands {
  // Nothing if the attempt lacks one.
  [[nodiscard]] static std::optional<Operands> find(const Formula& formula, const Snapshot& snapshot,
                                                    const Attempt& attempt, const std::optional<JobTable>& jobs);

  std::vector<Series> inputs;
  std::vector<double> hparams;
};

[[nodiscard]] std::optional<Series> logged_scalars(const Snapshot& snapshot, std::string_view attempt,
                                                   std::string_view tag);

class Computation {
 public:
  // Gives the sink the series, and those of its points that it has not had.
  void update(const Formula& formula, const Operands& operands, std::string_view name, std::string_view description,
              const DerivedSink& sink);

 private:
  // The points up to which no input can add anything, so that they need not be computed again.
  struct Settled {
    std::uint64_t lead_points = 0;
    std::uint64_t results = 0;
    std::int64_t step = INT64_MIN;
    std::vector<Memory> memories{};
  };

  [[nodiscard]] bool is_still_settled(const Operands& operands) const;

  Settled settled_;
  std::uint64_t results_ = 0;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> seen_;  // The version and the epoch of each input.
  std::vector<double> hparams_;
};

}  // namespace runboard::derive
