// Where an attempt went back to a checkpoint. That abandons the later points of every tag that counts the same steps,
// whether or not the job has come to log it again. docs/attempts.md gives the rule in words.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/store/file_contents.h"

namespace runboard::host {

struct Resume {
  bool operator==(const Resume&) const = default;

  std::size_t file;                    // Its place among the attempt's.
  std::optional<std::size_t> start{};  // The file's Start, if the job said so itself.
  // Of a rollback within the file: the lead's entries before it. Otherwise 0.
  std::uint64_t lead_position = 0;
  bool overrules_clocks = false;  // All earlier files had ended, whatever their times say.
  double wall_time;
  MetadataRef lead;  // The tag that shows it.
  std::int64_t step;
  std::int64_t first_abandoned;
  // A tag that had come further counts something else, such as tokens, and is left alone.
  double reach;
  bool redoes_steps = true;  // Whether the lead had come as far as `step`.
  // When an earlier file did the work that is lost. It places the cut in a tag that counts something coarser, as
  // epochs.
  double lost_from = kAfterAllTime;
  double lost_until = kBeforeAllTime;
};

using Resumes = std::vector<Resume>;

// By file. `files` are one attempt's, in the order of writing.
[[nodiscard]] Resumes find_resumes(std::span<const FileRef> files);

}  // namespace runboard::host
