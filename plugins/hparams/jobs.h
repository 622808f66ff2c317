// All that the plugin remembers about jobs, and the table through which other plugins ask. Any thread may call it.
#pragma once

#include "run_table.h"
#include "runboard/job_table.h"

namespace runboard::hparams {

class Jobs {
 public:
  explicit Jobs(Host host) : host_(host), settings_(host) {}
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs() = default;

  // It is valid while the snapshot is.
  [[nodiscard]] RunTable table(const Snapshot& snapshot);
  [[nodiscard]] bool have_settings(const Snapshot& snapshot) { return settings_.has_any(snapshot); }
  [[nodiscard]] const JobTableFunctions& functions() const { return functions_; }

 private:
  static runboard_status give_standings(void* self, const runboard_snapshot* lent,
                                        runboard_status (*visit)(void*, const JobStanding*), void* context,
                                        runboard_error* error);
  static runboard_status select(void* self, const runboard_snapshot* lent, runboard_str condition,
                                runboard_status (*visit)(void*, std::uint64_t), void* context, runboard_error* error);
  static runboard_status give_hparam(void* self, const runboard_snapshot* lent, runboard_str attempt, runboard_str name,
                                     runboard_status (*visit)(void*, runboard_str), void* context,
                                     runboard_error* error);

  Host host_;
  JobSettings settings_;
  Standings standings_{settings_};
  JobTableFunctions functions_{.self = this, .standings = give_standings, .select = select, .hparam = give_hparam};
};

}  // namespace runboard::hparams
