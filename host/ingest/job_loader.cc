#include "host/ingest/job_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <utility>

#include "host/base/sleep.h"
#include "host/base/threads.h"
#include "host/platform/resources.h"
#include "runboard/detail/backoff.h"
#include "runboard/detail/names.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

// Runs that only grow are grouped this rarely.
constexpr detail::Throttle kRegroupings{.factor = 1000, .shortest = std::chrono::seconds(5)};
constexpr detail::Throttle kRounds{.factor = 10};
constexpr std::chrono::milliseconds kLeastPauseInFirstLoad{200};
constexpr std::chrono::milliseconds kNap{2};

struct Membership {
  std::string job;
  Renamings renamings;
};

using Memberships = std::map<std::string, Membership>;  // By run.

// What groupers are told.
class RunFacts {
 public:
  explicit RunFacts(const StoreSnapshot& snapshot) {
    std::vector<const StoredRun*> runs;
    std::ranges::merge(snapshot.runs.all(), snapshot.copies.all(), std::back_inserter(runs), {}, &StoredRun::name,
                       &StoredRun::name);
    for (const StoredRun* run : runs) {
      if (!run->is_alias) add(*run);
    }
  }

  void ask(const runboard_grouper& grouper, Memberships& memberships) const {
    Visitor take([&](const runboard_membership* given) {
      Membership membership{.job = detail::as_name(view(given->job)), .renamings = {}};
      for (const runboard_renaming& each : std::span(given->renamings, given->renaming_count)) {
        membership.renamings[std::string(view(each.tag))] = {detail::as_name(view(each.new_tag)),
                                                             each.keeps_chart != 0};
      }
      if (!membership.job.empty()) memberships.try_emplace(std::string(view(given->run)), std::move(membership));
    });
    runboard_error error{};
    if (grouper.group(grouper.self, facts_.data(), facts_.size(), &decltype(take)::call, &take, &error) !=
        RUNBOARD_OK) {
      throw std::runtime_error(message_of(error));
    }
    take.rethrow();
  }

 private:
  void add(const StoredRun& run) {
    if (run.is_on_demand) return;
    runboard_run_facts facts{};
    facts.run = describe(run);
    facts.attempt_count = run.attempts.size();
    facts.precedence = run.precedence;
    for (const FileRef& file : run.files) {
      if (const auto name = file->attribute(RUNBOARD_JOB_NAME); !name.empty()) facts.job_name = str(name);
      if (const auto id = file->attribute(RUNBOARD_JOB_ID); !id.empty()) facts.job_id = str(id);
      if (facts.file.size != 0 || file->precedence != run.precedence || file->tracks.empty()) continue;
      if (const auto* origin = std::get_if<FileOrigin>(file->tracks.front()->origin.get())) {
        facts.file = str(file_names_.emplace_back(origin->path.name()));
      }
    }
    facts_.push_back(facts);
  }

  std::deque<std::string> file_names_;
  std::vector<runboard_run_facts> facts_;
};

// The folder that the job is named after, or else that of its first part.
std::string directory_of(std::string_view job, const std::vector<RunRef>& parts) {
  for (const RunRef& part : parts) {
    if (part->name == job) return part->directory;
    const auto below = job == "." ? '/' + part->name : part->name.substr(std::min(job.size(), part->name.size()));
    const bool lies_below = job == "." || (part->name.starts_with(job) && below.starts_with('/'));
    if (lies_below && part->directory.ends_with(below))
      return part->directory.substr(0, part->directory.size() - below.size());
  }
  return parts.front()->directory;
}

}  // namespace

JobLoader::JobLoader(std::function<Groupers()> find_groupers, std::function<Derivers()> find_derivers, Store& store)
    : find_groupers_(std::move(find_groupers)),
      find_derivers_(std::move(find_derivers)),
      store_(&store),
      derived_(store) {
  store.set_progress(kJobs, Progress());
  thread_ = start_thread([this](const std::stop_token& stop) { follow(stop); });
}

// The end of the first load is not kept waiting.
void JobLoader::sleep_until(std::chrono::steady_clock::time_point end, bool is_first_load,
                            const std::stop_token& stop) const {
  using Clock = std::chrono::steady_clock;
  while (is_first_load && Clock::now() < end && store_->is_loading_but_for(kJobs)) sleep_unless_stopped(kNap, stop);
  if (!is_first_load) sleep_unless_stopped(end - Clock::now(), stop);
}

void JobLoader::follow(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  bool is_first_load = true;
  std::uint64_t grouped_version = 0;
  std::uint64_t assembled_version = 0;
  auto next_grouping = Clock::now();
  while (!stop.stop_requested()) {
    const auto began = Clock::now();
    const bool ends_first_load = is_first_load && !store_->is_loading_but_for(kJobs);
    const auto snapshot = store_->snapshot();
    const bool has_news = snapshot->version > grouped_version;
    try {
      if (ends_first_load || snapshot->catalog_version > grouped_version || (has_news && began >= next_grouping)) {
        grouped_version = snapshot->version;
        assembled_version = 0;
        regroup(*snapshot);
        next_grouping = began + kRegroupings.pause_after(Clock::now() - began);
      }
      assemble_changed(*snapshot, assembled_version);
      assembled_version = snapshot->version;
      store_->set_problems(kJobs, {});
    } catch (const std::exception& error) {
      const auto message = fmt::format("Runs cannot be joined into jobs: {}.", with_memory_limit(error.what()));
      store_->set_problems(kJobs, {{.cause = Problem::Cause::kUnreadable, .path = "", .message = message}});
    }
    auto next_round = Clock::now() + kRounds.pause_after(Clock::now() - began);
    if (is_first_load && !ends_first_load) next_round = std::max(next_round, began + kLeastPauseInFirstLoad);
    if (ends_first_load || !is_first_load) derived_.update(find_derivers_(), stop);
    if (ends_first_load) store_->set_progress(kJobs, std::nullopt);
    is_first_load = is_first_load && !ends_first_load;

    sleep_until(next_round, is_first_load, stop);
    if (is_first_load && !store_->is_loading_but_for(kJobs)) continue;
    const bool is_behind = snapshot->version > grouped_version;
    store_->wait_for_change(snapshot->version, is_behind ? next_grouping : Clock::now() + std::chrono::hours(1), stop);
  }
}

void JobLoader::regroup(const StoreSnapshot& snapshot) {
  Memberships memberships;
  const RunFacts facts(snapshot);
  for (const runboard_grouper* grouper : find_groupers_()) facts.ask(*grouper, memberships);
  std::erase_if(memberships, [&](const auto& each) {
    const RunRef run = snapshot.run_named(each.first);
    const RunRef of_job = snapshot.run_named(each.second.job);
    return run == nullptr || run->is_on_demand || (of_job != nullptr && of_job->is_on_demand);
  });

  std::map<std::string, Job> jobs;
  for (auto& [run, membership] : memberships)
    jobs[membership.job].members.emplace(run, std::move(membership.renamings));
  for (auto& [name, job] : jobs) {
    if (snapshot.run_named(name) != nullptr && !memberships.contains(name)) job.members.emplace(name, Renamings());
  }
  std::erase_if(jobs, [](const auto& entry) {
    const auto& [name, job] = entry;
    return job.members.size() == 1 && job.members.contains(name) && job.members.at(name).renamings().empty();
  });

  job_of_run_.clear();
  for (const auto& [name, job] : jobs) {
    for (const auto& [run, renamer] : job.members) job_of_run_.emplace(run, name);
  }

  const auto is_same_member = [](const auto& left, const auto& right) {
    return left.first == right.first && left.second.renamings() == right.second.renamings();
  };
  for (auto& [name, former] : std::exchange(jobs_, std::move(jobs))) {
    const auto now = jobs_.find(name);
    if (now == jobs_.end()) {
      store_->remove_job(name);
    } else if (std::ranges::equal(now->second.members, former.members, is_same_member)) {
      now->second = std::move(former);
    }
  }
}

void JobLoader::assemble_changed(const StoreSnapshot& snapshot, std::uint64_t since) {
  if (jobs_.empty()) return;
  for (const RunList* list : {&snapshot.runs, &snapshot.copies}) {
    for (const StoredRun* run : list->changed_since(since)) {
      const auto job = job_of_run_.find(run->name);
      if (job != job_of_run_.end()) assemble(job->second, jobs_.at(job->second), snapshot);
    }
  }
}

void JobLoader::assemble(const std::string& name, Job& job, const StoreSnapshot& snapshot) {
  std::vector<RunRef> parts;
  for (const auto& [run, renamer] : job.members) {
    if (RunRef part = snapshot.run_named(run)) parts.push_back(std::move(part));
  }
  if (parts.empty() || (job.published && job.published->parts == parts)) return;
  std::vector<FileRef> files;
  for (const RunRef& part : parts) {
    std::ranges::move(job.members.at(part->name).rename(part->files), std::back_inserter(files));
  }
  RunDraft draft = assemble_run(name, directory_of(name, parts), files, job.published.get());
  draft.run.parts = std::move(parts);
  job.published = store_->publish(std::move(draft));
}

}  // namespace runboard::host
