// Every attempt of every job as a row: its hyperparameters, and what its scalars came to.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/http.h"
#include "settings/job_settings.h"
#include "settings/logged.h"
#include "status/standings.h"

namespace runboard::hparams {

// One number for a whole series, written "last:TAG", "min:TAG" or "max:TAG".
struct Metric {
  enum class Kind : std::uint8_t { kLast, kMin, kMax };

  [[nodiscard]] static std::optional<Kind> kind_named(std::string_view name);
  // Throws BadRequest.
  [[nodiscard]] static Metric parse(std::string_view text);

  Kind kind;
  std::string tag;
};

// Whether a hyperparameter says where a job writes, or what it is called.
[[nodiscard]] bool is_named_like_a_place(std::string_view name);

struct Row {
  const Attempt* attempt;
  SettingsRef hparams;               // From all sources.
  const Session* session = nullptr;  // Its own, or that of a run above it.
  std::string_view part{};           // If the session is a run above it: the path from there, such as "eval".
  // Whether it is its run's latest attempt, or has hyperparameters that no later one has. Only those count in groups.
  bool is_trial = true;
};

// It is valid while the snapshot is, and belongs to one thread.
class RunTable {
 public:
  using FindStandings = std::function<StandingsById(std::span<const Attempt>)>;

  // Unless `changed_since` is 0, it has only the rows that may have changed since that version.
  RunTable(const Snapshot& snapshot, std::uint64_t changed_since, const FindSettings& find_settings,
           FindStandings find_standings);
  RunTable(const RunTable&) = delete;
  RunTable& operator=(const RunTable&) = delete;

  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  // Each hyperparameter that any run has, with its values.
  [[nodiscard]] const std::map<std::string_view, std::set<Value>>& hparams() const;
  [[nodiscard]] bool has_hparam(std::string_view name) const;

  // Those that tell configurations apart: not seeds, and not the names and folders that each job has its own of.
  [[nodiscard]] std::vector<std::string_view> all_but_seed() const;
  // The scalars that sessions declare as their results.
  [[nodiscard]] std::set<std::string> declared_tags() const;
  // Those that results are likely to be judged by, the likeliest first.
  [[nodiscard]] std::vector<std::string> usual_tags() const;

  // Every scalar tag; and for those of a session's parts, also PART/TAG, by which the session's row has them.
  [[nodiscard]] std::set<std::string> tags() const;
  [[nodiscard]] bool has_tag(std::string_view tag) const;

  [[nodiscard]] static std::optional<Value> hparam(const Row& row, std::string_view name);
  // The lowest and the highest are among the finite values. The last may be NaN.
  [[nodiscard]] std::optional<double> measure(const Row& row, const Metric& metric) const;
  [[nodiscard]] std::optional<Series> series_of(const Row& row, std::string_view tag) const;
  [[nodiscard]] const JobStanding& standing(const Row& row) const;
  // Its highest.
  [[nodiscard]] std::optional<std::int64_t> step(const Row& row) const;
  // What its tracker calls it, or else its name.
  [[nodiscard]] std::string_view label(const Row& row) const;
  // Says so, and what may have been meant.
  [[nodiscard]] BadRequest unknown_name(std::string_view name) const;

 private:
  [[nodiscard]] std::span<const Attempt> attempts_of(std::string_view run) const;

  // The attempt of `run` that was under way beside this one, which is of a run above or below it. Null if there is no
  // run.
  [[nodiscard]] const Attempt* beside(const Attempt& attempt, std::string_view run) const;
  [[nodiscard]] const Session* own_session(const Attempt& attempt) const;
  [[nodiscard]] Row row_of(const Attempt& attempt, SettingsRef settings) const;
  void mark_trials();

  const Snapshot* snapshot_;
  std::vector<Attempt> attempts_;
  bool has_all_;
  std::vector<Row> rows_;
  FindStandings find_standings_;
  // These are made on first use.
  mutable std::map<std::uint64_t, std::optional<Session>> sessions_;
  mutable std::map<std::string, std::vector<Attempt>, std::less<>> other_jobs_;
  mutable std::optional<StandingsById> standings_;
  mutable std::optional<std::map<std::string_view, std::set<Value>>> hparams_;
};

}  // namespace runboard::hparams
