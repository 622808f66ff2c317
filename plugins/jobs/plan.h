// Which runs are one job, as the rules find it out one after another.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/data.h"
#include "runboard/grouper.h"

namespace runboard::jobs {

using Facts = runboard_run_facts;

[[nodiscard]] inline std::string_view name_of(const Facts& run) { return view(run.run.name); }
[[nodiscard]] inline std::string_view last_part(std::string_view name) { return name.substr(name.rfind('/') + 1); }

// The runs and the snapshot must outlive it.
class Plan {
 public:
  Plan(std::span<const Facts> runs, const Snapshot& snapshot) : runs_(runs), snapshot_(&snapshot) {}

  [[nodiscard]] std::span<const Facts> runs() const { return runs_; }
  // Null if there is none.
  [[nodiscard]] const Facts* find(std::string_view name) const;
  // Its own. With no plugin's name, all.
  [[nodiscard]] std::vector<Series> series_of(const Facts& run, std::optional<std::string_view> plugin = {}) const;
  [[nodiscard]] bool has_tag(const Facts& run, std::string_view plugin, std::string_view tag) const;

  [[nodiscard]] bool is_joined(std::string_view name) const { return joined_to_.contains(name); }
  [[nodiscard]] std::string job_of(std::string_view name) const;

  // The job of `name` becomes part of that of `other`. Either may name a run, or a job that is none.
  void join(std::string_view name, std::string_view other);
  void rename(const Facts& run, Renaming renaming) { renamings_[name_of(run)].push_back(std::move(renaming)); }

  [[nodiscard]] std::vector<Membership> memberships() &&;

 private:
  std::span<const Facts> runs_;
  const Snapshot* snapshot_;
  std::map<std::string, std::string, std::less<>> joined_to_;
  std::map<std::string_view, std::vector<Renaming>> renamings_;
};

}  // namespace runboard::jobs
