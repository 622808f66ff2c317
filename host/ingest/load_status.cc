#include "host/ingest/load_status.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "host/base/limits.h"
#include "host/base/log.h"

namespace runboard::host {
namespace {

using namespace std::chrono_literals;

// Less than this is loaded before a progress bar could be read.
constexpr std::uint64_t kNoticeableBytes = 32 * kMiB;
constexpr auto kProgressPeriod = 100ms;

double in_mib(std::uint64_t bytes) { return static_cast<double>(bytes) / kMiB; }

}  // namespace

LoadStatus::LoadStatus(Store& store) : store_(&store) { store_->set_progress(kLogDirectories, progress_); }

void LoadStatus::add_file(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  ++progress_.files_total;
  progress_.bytes_total += bytes;
  publish_progress();
}

void LoadStatus::advance(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  progress_.bytes_done += bytes;
  publish_progress();
}

void LoadStatus::finish_file(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  ++progress_.files_done;
  progress_.bytes_done += bytes;
  publish_progress();
}

void LoadStatus::set_folder_problems(std::vector<Problem> problems) {
  const std::scoped_lock lock(mutex_);
  folder_problems_ = std::move(problems);
  publish_problems();
}

void LoadStatus::finish_scan() {
  const std::scoped_lock lock(mutex_);
  has_scanned_ = true;
  publish_progress();
}

void LoadStatus::set_file_problem(const std::string& path, const std::string& message, Problem::Cause cause) {
  const Problem problem{.cause = cause, .path = path, .message = message};
  const std::scoped_lock lock(mutex_);
  const auto known = file_problems_.find(path);
  const bool is_same = known == file_problems_.end() ? message.empty() : known->second == problem;
  if (is_same) return;
  if (message.empty()) {
    file_problems_.erase(known);
  } else {
    file_problems_[path] = problem;
  }
  publish_problems();
}

void LoadStatus::publish_progress() {
  const auto now = std::chrono::steady_clock::now();
  if (has_scanned_ && progress_.files_done == progress_.files_total) {
    show_status("");
    const bool was_first_load = std::exchange(is_first_load_, false);
    if (was_first_load && progress_.files_total != 0) {
      log_note(fmt::format("read {} {} ({:.1f} MiB) in {:.2f} s", progress_.files_total,
                           progress_.files_total == 1 ? "file" : "files", in_mib(progress_.bytes_total),
                           std::chrono::duration<double>(now - began_).count()));
    }
    progress_ = {};
    return store_->set_progress(kLogDirectories, std::nullopt);
  }
  if (now - last_shown_ < kProgressPeriod) return;
  if (!is_first_load_ && progress_.bytes_total - progress_.bytes_done < kNoticeableBytes) {
    show_status("");
    return store_->set_progress(kLogDirectories, std::nullopt);
  }
  last_shown_ = now;
  store_->set_progress(kLogDirectories, progress_);
  show_status(fmt::format("Loading: {}%, {:.0f} of {:.0f} MiB, {} of {} files",
                          100 * progress_.bytes_done / std::max<std::uint64_t>(progress_.bytes_total, 1),
                          in_mib(progress_.bytes_done), in_mib(progress_.bytes_total), progress_.files_done,
                          progress_.files_total));
}

void LoadStatus::publish_problems() {
  std::set<Problem> problems;
  std::vector<Problem> all = folder_problems_;
  for (const auto& [path, problem] : file_problems_) all.push_back(problem);
  std::ranges::stable_partition(all, [](const Problem& each) { return each.cause != Problem::Cause::kSkipped; });
  for (const Problem& problem : all | std::views::take(kMaxListedProblems)) problems.insert(problem);
  if (all.size() > kMaxListedProblems) {
    problems.insert({.cause = all[kMaxListedProblems].cause,
                     .path = "",
                     .message = fmt::format("More than {0} files and folders cannot be read; only {0} are listed.",
                                            kMaxListedProblems)});
  }
  for (const Problem& problem : problems) {
    if (!told_.contains(problem)) (problem.cause == Problem::Cause::kWaiting ? log_note : log_warning)(problem.message);
  }
  store_->set_problems(kLogDirectories, {problems.begin(), problems.end()});
  told_ = std::move(problems);
}

}  // namespace runboard::host
