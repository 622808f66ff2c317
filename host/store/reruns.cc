#include "host/store/reruns.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "host/store/rerun_evidence.h"

namespace runboard::host {
namespace {

// Whether a file that showed nothing by itself belongs to the launch that opened `first`: another rank, or a writer for
// the settings or the graph.
bool is_of_same_launch(const FileContents& file, const FileContents& first, double predecessors_closed) {
  const double ahead = first.opened() - file.opened();
  if (file.opened() <= predecessors_closed || ahead > kSecondsOfLaunch) return false;
  const bool is_nearer = ahead < file.opened() - predecessors_closed;
  return file.closed() > first.opened() || (is_nearer && std::ranges::none_of(file.samples, holds_scalars));
}

// When the files that logged the curves of `file` fell silent.
double curves_closed(const JobCourse& job, const FileContents& file) {
  const auto continuations = job.continuations_in(file);
  return continuations.empty() ? job.closed() : continuations.front().course->closed;
}

class AttemptSplitter {
 public:
  explicit AttemptSplitter(std::span<const FileRef> files) : files_(files) {}

  void add(std::size_t index) {
    const FileContents& file = *files_[index];
    if (trained_ && !job_.has_scalar_curve() && shows_resume(trained_->job, job_, file)) {
      rejoin(*std::move(trained_), index);
      trained_.reset();
    } else if (shows_rerun(job_, file)) {
      begin_attempt(index);
    }
    job_.add(file);
  }

  [[nodiscard]] std::vector<std::span<const FileRef>> attempts() const {
    std::vector<std::span<const FileRef>> all;
    for (std::size_t number = 0; number < firsts_.size(); ++number) {
      const auto end = number + 1 < firsts_.size() ? firsts_[number + 1] : files_.size();
      all.push_back(files_.subspan(firsts_[number], end - firsts_[number]));
    }
    return all;
  }

 private:
  // The last earlier attempt with a scalar curve.
  struct Trained {
    JobCourse job;
    std::size_t number;  // From 1.
    std::size_t end;     // Of the files that `job` has had.
  };

  void begin_attempt(std::size_t index) {
    const double closed = curves_closed(job_, *files_[index]);
    auto first = index;
    while (first > firsts_.back() + 1 && is_of_same_launch(*files_[first - 1], *files_[index], closed)) --first;
    if (job_.has_scalar_curve()) {
      trained_ = {.job = std::move(job_), .number = firsts_.size(), .end = index};
    }
    job_ = JobCourse();
    firsts_.push_back(first);
    for (; first < index; ++first) job_.add(*files_[first]);
  }

  // The launches since the last one that trained died early. They looked like reruns, but were tries at resuming.
  void rejoin(Trained trained, std::size_t index) {
    job_ = std::move(trained.job);
    firsts_.resize(trained.number);
    for (auto each = trained.end; each < index; ++each) job_.add(*files_[each]);
  }

  std::span<const FileRef> files_;
  std::vector<std::size_t> firsts_{0};  // Each attempt's first file.
  JobCourse job_;
  std::optional<Trained> trained_;
};

}  // namespace

std::vector<std::span<const FileRef>> split_into_attempts(std::span<const FileRef> files) {
  if (files.size() < 2) return {files};
  AttemptSplitter splitter(files);
  for (std::size_t index = 0; index < files.size(); ++index) splitter.add(index);
  return splitter.attempts();
}

}  // namespace runboard::host
