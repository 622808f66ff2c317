// What the run table knows about jobs: how they stand, their hyperparameters, and which meet a condition.
// The plugin hparams provides it. Declare it with needs() or uses().
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/host.h"
#include "runboard/interop.h"

namespace runboard {

inline constexpr const char* kJobTableId = "runboard.job_table/1";

// NOLINTBEGIN(performance-enum-size): these cross between modules, and so are as fixed as the structs in abi.h.

// docs/jobs.md gives the rule.
enum class JobStatus : std::int32_t { kLive, kFinished, kDied, kSilent };

// How it is known that a job has died.
enum class Death : std::int32_t { kNone, kLogged, kShortOfSteps, kShortOfEpochs, kShortOfSiblings };

// NOLINTEND(performance-enum-size)

struct JobStanding {
  std::uint64_t attempt_id = 0;
  JobStatus status = JobStatus::kSilent;
  Death death = Death::kNone;
  std::int32_t is_undecided = 0;  // It is silent, but not yet for long enough to say that it has ended or died.
  std::int32_t has_step = 0;
  std::int64_t step = 0;       // The highest.
  runboard_str lead_tag{};     // The scalar that shows its progress best. It is valid while the snapshot is.
  std::int64_t lead_step = 0;  // That tag's last.
  double reached = 0;          // These two are steps or epochs, as `death` says.
  double expected = 0;
  double silent_seconds = 0;  // For how long its siblings went on after it.
};

struct JobTableFunctions {
  void* self;
  // Of each job's latest attempt, or only of those that have died, which costs nothing for the others.
  runboard_status (*standings)(void* self, const runboard_snapshot* snapshot, std::int32_t only_dead,
                               runboard_status (*visit)(void* context, const JobStanding* standing), void* context,
                               runboard_error* error);
  // The latest attempts that meet a condition. RUNBOARD_INVALID: the condition cannot be read.
  // RUNBOARD_NOT_FOUND: it has a name that no job has. The attempts that meet it all the same have been visited.
  runboard_status (*select)(void* self, const runboard_snapshot* snapshot, runboard_str condition,
                            runboard_status (*visit)(void* context, std::uint64_t attempt_id), void* context,
                            runboard_error* error);
  // An attempt's hyperparameter, as people write it. Nothing is visited if it has none of that name.
  runboard_status (*hparam)(void* self, const runboard_snapshot* snapshot, runboard_str attempt, runboard_str name,
                            runboard_status (*visit)(void* context, runboard_str value), void* context,
                            runboard_error* error);
  // The hyperparameters from an attempt's files, attributes and texts, each with its value as JSON. Credentials are
  // masked. Those in summaries of the plugin "hparams" are not among them.
  runboard_status (*settings)(void* self, const runboard_snapshot* snapshot, runboard_str attempt,
                              runboard_status (*visit)(void* context, const runboard_pair* setting), void* context,
                              runboard_error* error);
  // Takes a series' plugin_content, or a string of one of its tensors. If hyperparameters are read from that, it may
  // visit the same with its credentials masked.
  runboard_status (*mask)(void* self, runboard_str plugin, runboard_str tag, runboard_str bytes,
                          runboard_status (*visit)(void* context, runboard_str masked), void* context,
                          runboard_error* error);
};

[[nodiscard]] inline std::string_view name_of(JobStatus status) {
  if (status == JobStatus::kLive) return "live";
  if (status == JobStatus::kFinished) return "finished";
  return status == JobStatus::kDied ? "died" : "silent";
}

// See JobTableFunctions. Its methods throw std::runtime_error if the provider fails.
class JobTable {
 public:
  struct Selected {
    std::vector<std::uint64_t> attempt_ids;
    std::string unknown_name;  // A message, if the condition has a name that no job has.
  };

  // Nothing while no running plugin provides it.
  [[nodiscard]] static std::optional<JobTable> find(const Host& host) {
    const auto* table = host.find<JobTableFunctions>(kJobTableId);
    return table != nullptr ? std::optional(JobTable(*table)) : std::nullopt;
  }

  explicit JobTable(const JobTableFunctions& table) : table_(&table) {}

  enum class Among : std::uint8_t { kAll, kDead };

  [[nodiscard]] std::vector<JobStanding> standings(const Snapshot& snapshot, Among among = Among::kAll) const {
    std::vector<JobStanding> all;
    Visitor visitor([&](const JobStanding* each) { all.push_back(*each); });
    runboard_error error{};
    const auto status = table_->standings(table_->self, snapshot.handle(), among == Among::kDead ? 1 : 0,
                                          &decltype(visitor)::call, &visitor, &error);
    visitor.rethrow();
    check(status, error);
    return all;
  }

  // Throws std::invalid_argument if the condition cannot be read.
  [[nodiscard]] Selected select(const Snapshot& snapshot, std::string_view condition) const {
    Selected selected;
    Visitor visitor([&](std::uint64_t id) { selected.attempt_ids.push_back(id); });
    runboard_error error{};
    const auto status =
        table_->select(table_->self, snapshot.handle(), str(condition), &decltype(visitor)::call, &visitor, &error);
    visitor.rethrow();
    if (status == RUNBOARD_INVALID) throw std::invalid_argument(message_of(error));
    if (status != RUNBOARD_NOT_FOUND) check(status, error);
    selected.unknown_name = message_of(error);
    return selected;
  }

  [[nodiscard]] std::optional<std::string> hparam(const Snapshot& snapshot, std::string_view attempt,
                                                  std::string_view name) const {
    std::optional<std::string> found;
    Visitor visitor([&](runboard_str value) { found = view(value); });
    runboard_error error{};
    const auto status = table_->hparam(table_->self, snapshot.handle(), str(attempt), str(name),
                                       &decltype(visitor)::call, &visitor, &error);
    visitor.rethrow();
    check(status, error);
    return found;
  }

  [[nodiscard]] std::map<std::string, std::string> settings(const Snapshot& snapshot, std::string_view attempt) const {
    std::map<std::string, std::string> all;
    Visitor visitor([&](const runboard_pair* setting) { all.emplace(view(setting->name), view(setting->value)); });
    runboard_error error{};
    const auto status =
        table_->settings(table_->self, snapshot.handle(), str(attempt), &decltype(visitor)::call, &visitor, &error);
    visitor.rethrow();
    check(status, error);
    return all;
  }

  // For whoever passes a series on: `bytes` are its plugin_content(), or a string of one of its tensors.
  void mask_credentials(const Series& series, std::string& bytes) const {
    Visitor visitor([&](runboard_str masked) { bytes = view(masked); });
    runboard_error error{};
    const auto status = table_->mask(table_->self, str(series.plugin()), str(series.tag()), str(bytes),
                                     &decltype(visitor)::call, &visitor, &error);
    visitor.rethrow();
    check(status, error);
  }

 private:
  static void check(runboard_status status, const runboard_error& error) {
    if (status != RUNBOARD_OK) throw std::runtime_error(message_of(error));
  }

  const JobTableFunctions* table_;
};

}  // namespace runboard
