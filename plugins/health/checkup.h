// Finds what is wrong with each attempt.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "divergence.h"
#include "nonfinite.h"
#include "runboard/annotator.h"
#include "runboard/job_table.h"
#include "runboard/series_folds.h"
#include "spikes.h"

namespace runboard::health {

// Remembers each series, so that a job that has grown costs only its new points.
class Examiner : public Annotator {
 public:
  // Raise the number with any change to what the detectors hold, or to how they work.
  explicit Examiner(Host host) : Annotator(host), detectors_(host, "watch/1") {}

  void update(const Snapshot& snapshot, std::uint64_t since, const AnnotationSink& sink) override;
  [[nodiscard]] std::vector<Annotation> annotate(const Snapshot& snapshot, const Attempt& attempt) override;

 private:
  struct Detectors {
    void add(const Point& point, TagKind tag_kind);
    [[nodiscard]] std::string saved() const;
    [[nodiscard]] bool restore(std::string_view bytes);

    NonfiniteDetector nonfinite;
    SpikeFinder spikes;
    DivergenceDetector divergence;
  };

  [[nodiscard]] Detectors detectors_of(const Series& series, TagKind tag_kind);
  [[nodiscard]] std::vector<Annotation> examine_values(std::span<const Series> all);

  SeriesFolds<Detectors, Checkpoint::kKept> detectors_;
  std::set<std::uint64_t> examined_;           // The ids of the attempts that have been examined before.
  std::map<std::uint64_t, JobStanding> dead_;  // By the attempt's id, as of the latest update.
};

}  // namespace runboard::health
