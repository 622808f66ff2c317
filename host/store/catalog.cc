#include "host/store/catalog.h"

#include "runboard/detail/id_ranges.h"

namespace runboard::host {

const Catalog::Ids& Catalog::ids(const RunList& runs, const RunList& jobs) {
  const auto ids_of = [](const RunList& list) {
    std::vector<std::uint64_t> ids;
    for (const StoredRun* run : list.all()) ids.push_back(run->id);
    return format_id_ranges(std::move(ids));
  };
  std::call_once(has_ids_, [&] { ids_ = {.of_runs = ids_of(runs), .of_jobs = ids_of(jobs)}; });
  return ids_;
}

bool Catalog::has_data_for(std::string_view plugin, const RunList& jobs) {
  std::call_once(has_plugins_, [&] {
    for (const StoredRun* job : jobs.all()) {
      const SeriesList& list = job->series();
      for (std::size_t index = 0; index < list.size();) {
        const std::string& name = list[index]->metadata().plugin;
        plugins_.insert(name);
        index += series_of(list, name).size();
      }
    }
  });
  return plugins_.contains(plugin);
}

const std::string* Catalog::job_of_attempt(std::uint64_t id, const RunList& jobs) {
  std::call_once(has_attempts_, [&] {
    for (const StoredRun* job : jobs.all()) {
      for (const NamedAttempt& attempt : job->attempts) job_by_attempt_.emplace(attempt.id, job->name);
    }
  });
  const auto found = job_by_attempt_.find(id);
  return found != job_by_attempt_.end() ? &found->second : nullptr;
}

}  // namespace runboard::host
