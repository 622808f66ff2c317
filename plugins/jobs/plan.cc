#include "plan.h"

#include <algorithm>

namespace runboard::jobs {

const Facts* Plan::find(std::string_view name) const {
  const auto found = std::ranges::equal_range(runs_, name, {}, name_of);
  return found.empty() ? nullptr : &found.front();
}

std::vector<Series> Plan::series_of(const Facts& run, std::optional<std::string_view> plugin) const {
  return snapshot_->series({.plugin = plugin, .run = name_of(run)});
}

bool Plan::has_tag(const Facts& run, std::string_view plugin, std::string_view tag) const {
  return std::ranges::count(series_of(run, plugin), tag, &Series::tag) != 0;
}

std::string Plan::job_of(std::string_view name) const {
  for (auto found = joined_to_.find(name); found != joined_to_.end(); found = joined_to_.find(name))
    name = found->second;
  return std::string(name);
}

void Plan::join(std::string_view name, std::string_view other) {
  auto from = job_of(name);
  auto to = job_of(other);
  if (from != to) joined_to_.emplace(std::move(from), std::move(to));
}

std::vector<Membership> Plan::memberships() && {
  std::vector<Membership> all;
  for (const Facts& run : runs_) {
    const auto name = name_of(run);
    if (is_joined(name))
      all.push_back({.run = std::string(name), .job = job_of(name), .renamings = std::move(renamings_[name])});
  }
  return all;
}

}  // namespace runboard::jobs
