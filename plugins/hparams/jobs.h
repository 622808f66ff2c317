// All that the plugin remembers about jobs, and the table through which other plugins ask. Any thread may call it.
#pragma once

#include "runboard/job_table.h"
#include "table/run_table.h"

namespace runboard::hparams {

class Jobs {
 public:
  explicit Jobs(Host host) : host_(host), settings_(host) {}
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs() = default;

  // It is valid while the snapshot is. These two are about the jobs that have changed since that version.
  [[nodiscard]] RunTable table(const Snapshot& snapshot, std::uint64_t since = 0);
  [[nodiscard]] bool have_settings(const Snapshot& snapshot, std::uint64_t since) {
    return settings_.has_any(snapshot, since);
  }
  [[nodiscard]] const JobTableFunctions& functions() const { return functions_; }

 private:
  static runboard_status give_standings(void* self, const runboard_snapshot* lent, std::int32_t only_dead,
                                        runboard_status (*visit)(void*, const JobStanding*), void* context,
                                        runboard_error* error);
  static runboard_status select(void* self, const runboard_snapshot* lent, runboard_str condition,
                                runboard_status (*visit)(void*, std::uint64_t), void* context, runboard_error* error);
  static runboard_status give_hparam(void* self, const runboard_snapshot* lent, runboard_str attempt, runboard_str name,
                                     runboard_status (*visit)(void*, runboard_str), void* context,
                                     runboard_error* error);
  static runboard_status give_settings(void* self, const runboard_snapshot* lent, runboard_str attempt,
                                       runboard_status (*visit)(void*, const runboard_pair*), void* context,
                                       runboard_error* error);
  static runboard_status mask(void* self, runboard_str plugin, runboard_str tag, runboard_str bytes,
                              runboard_status (*visit)(void*, runboard_str), void* context, runboard_error* error);

  Host host_;
  JobSettings settings_;
  Standings standings_{host_, settings_};
  JobTableFunctions functions_{.self = this,
                               .standings = give_standings,
                               .select = select,
                               .hparam = give_hparam,
                               .settings = give_settings,
                               .mask = mask};
};

}  // namespace runboard::hparams
