// What runs have logged about themselves. It is all in the metadata of three tags, whose points are empty.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/data.h"
#include "runboard/run_parent.h"
#include "settings/value.h"

namespace runboard::hparams {

inline constexpr const char* kName = "hparams";
inline constexpr std::array<std::string_view, 4> kStatusNames{"STATUS_UNKNOWN", "STATUS_SUCCESS", "STATUS_FAILURE",
                                                              "STATUS_RUNNING"};

enum class Type : std::uint8_t { kUnset, kString, kBool, kNumber };

struct HparamInfo {
  std::string name;
  std::string display_name;
  std::string description;
  Type type = Type::kUnset;
  std::optional<std::vector<Value>> choices;
  std::optional<std::pair<double, double>> interval;
};

// A scalar tag, in the sub-folder `group` of a session.
struct MetricName {
  bool operator==(const MetricName&) const = default;
  std::string group;
  std::string tag;
};

struct MetricInfo {
  MetricName name;
  std::string display_name;
  std::string description;
  std::uint64_t dataset = 0;
};

struct Experiment {
  std::string name;
  std::string description;
  std::string user;
  double created = 0;
  std::vector<HparamInfo> hparams;
  std::vector<MetricInfo> metrics;
};

// One training with one set of hyperparameters.
struct Session {
  Values hparams;
  std::string group;
  std::string model_uri;
  std::string monitor_url;
  double start_time = 0;
  double end_time = 0;
  std::string_view status = kStatusNames.front();
  bool has_ended = false;
};

// By the attempt's name. Of a value that was logged several times, the latest counts. Metadata that is garbled counts
// as far as it can be read.
using Sessions = std::map<std::string_view, Session>;
[[nodiscard]] std::optional<Session> session_of_attempt(const Snapshot& snapshot, std::string_view attempt);
// By run, as TensorBoard has them: those of each run's latest attempt.
[[nodiscard]] Sessions logged_sessions(const Snapshot& snapshot);
[[nodiscard]] std::vector<Experiment> logged_experiments(const Snapshot& snapshot);

// The metadata of one of the three tags, with its credentials masked. Nothing if it has none.
[[nodiscard]] std::optional<std::string> masked_metadata(std::string_view bytes);

// The attempt's own, and never an earlier one's, whose hyperparameters may have been others.
[[nodiscard]] std::optional<Series> scalars_of(const Snapshot& snapshot, std::string_view attempt,
                                               std::string_view tag);

[[nodiscard]] std::string run_below(std::string_view run, std::string_view folder);

// The nearest session at or above a run, and the run's path below it.
[[nodiscard]] std::optional<std::pair<std::string_view, std::string_view>> session_of(std::string_view run,
                                                                                      const auto& is_session) {
  for (std::optional name = run; name; name = parent_of(*name)) {
    if (!is_session(*name)) continue;
    if (*name == run) return std::pair(*name, std::string_view());
    return std::pair(*name, *name == "." ? run : run.substr(name->size() + 1));
  }
  return std::nullopt;
}

}  // namespace runboard::hparams
