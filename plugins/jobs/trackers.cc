// Names the runs of W&B and MLflow as their trackers do, and joins those that have one id.
#include <map>
#include <set>

#include "rules.h"
#include "runboard/run_parent.h"

namespace runboard::jobs {
namespace {

constexpr std::size_t kShortIdLength = 8;

std::string wanted_name(const Facts& run) {
  auto path = view(run.job_name);
  auto folder = parent_of(name_of(run)).value_or(".");
  if (path.starts_with("../")) folder = parent_of(folder).value_or(".");
  if (path.starts_with("../") || path.starts_with("./")) path.remove_prefix(path.find('/') + 1);
  return folder == "." ? std::string(path) : std::string(folder) + '/' + std::string(path);
}

}  // namespace

void name_tracked_runs(Plan& plan) {
  std::map<std::string_view, std::vector<const Facts*>> by_id;
  for (const Facts& run : plan.runs()) {
    if (run.job_name.size != 0) by_id[run.job_id.size != 0 ? view(run.job_id) : name_of(run)].push_back(&run);
  }
  // A folder of artifacts knows only the id. It goes first, since the last run names the job.
  for (const Facts& run : plan.runs()) {
    const auto job = run.job_name.size == 0 ? by_id.find(view(run.job_id)) : by_id.end();
    if (job != by_id.end()) job->second.insert(job->second.begin(), &run);
  }
  std::map<std::string, int> uses;
  for (const auto& [id, runs] : by_id) ++uses[wanted_name(*runs.back())];
  std::set<std::string> taken;
  for (const auto& [id, runs] : by_id) {
    auto name = wanted_name(*runs.back());
    const Facts* same_named = plan.find(name);
    if (uses[name] > 1 || (same_named != nullptr && std::ranges::count(runs, same_named) == 0)) {
      const auto with = [&name](std::string_view suffix) { return name + " (" + std::string(suffix) + ')'; };
      const auto brief = with(id.substr(0, kShortIdLength));
      name = taken.insert(brief).second ? brief : with(id);
    }
    for (const Facts* run : runs) plan.join(name_of(*run), name);
  }
}

}  // namespace runboard::jobs
