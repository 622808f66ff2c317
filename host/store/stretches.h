// Sorts the entries of a series into those that restarts abandoned and those that are kept, without reading most of
// them.
//
// A restart is a Resume of the attempt, a track's own Rollback, or a track that follows all others and does some of
// their steps again. It abandons the entries from its step on that came before it: in its own track, and in those that
// had ended. A track that was still being written is another rank's, and is left alone.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "host/store/resumes.h"
#include "host/store/track.h"

namespace runboard::host {

struct FileTrack {
  bool operator==(const FileTrack&) const = default;

  TrackRef track;
  std::uint32_t file;           // Its place among the attempt's.
  std::int32_t precedence = 0;  // Of that file's format.
};

// All that a series is computed from.
struct SeriesInput {
  std::vector<FileTrack> tracks;  // In the order of writing. None is empty.
  std::shared_ptr<const Resumes> resumes;
};

// Entries of one track whose steps do not descend.
struct Stretch {
  [[nodiscard]] Column entries() const { return owner->track->entries.slice(first, last); }

  const FileTrack* owner;
  std::uint64_t first;
  std::uint64_t last;
};

struct Abandoned {
  std::int64_t step;
  double wall_time;
  std::vector<Stretch> stretches;  // In the order of writing, and never none.
  bool is_all;                     // Nothing was left, as when a counter is reset.
};

// It points into the input.
struct Stretches {
  std::vector<Stretch> kept;  // In the order of writing.
  std::vector<Abandoned> abandoned;
};

[[nodiscard]] Stretches sort_into_stretches(const SeriesInput& input);

// Of stretches of one input.
[[nodiscard]] bool was_written_before(const Stretch& left, const Stretch& right);

// Whether `now` only extends `before`: it abandons the same entries, and adds kept ones at ever higher steps. The test
// is conservative. It may miss a true extension, but never takes anything else for one.
[[nodiscard]] bool only_appends(const SeriesInput& now, const SeriesInput& before);

}  // namespace runboard::host
