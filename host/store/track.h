// The entries of one tag in one file, in the order of writing. Ingest makes these; all else in the store is derived.
#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "host/store/column.h"
#include "host/store/metadata.h"
#include "runboard/path.h"

namespace runboard::host {

// One reading of a file. A file that is replaced gets a new one, so the tracks of one origin only ever grow.
struct FileOrigin {
  Path path;
  std::uint32_t number = 0;                 // Unique within the run. Tensors refer to their file by it.
  const runboard_reader* reader = nullptr;  // Null for an event file.
};

// One series of a plugin's source.
struct SourceOrigin {
  const runboard_source* source;
  std::int64_t series_id;
};

// Where a track's tensors are.
using TrackOrigin = std::variant<FileOrigin, SourceOrigin>;

// From `position` on, the track does again what it had done from `step` up to `top`.
struct Rollback {
  bool operator==(const Rollback&) const = default;

  std::uint64_t position;
  std::int64_t step;
  std::int64_t top;
};

// The entry at `position` is the first that was written after so many of the file's Starts.
struct StartMark {
  std::uint64_t starts;
  std::uint64_t position;
};

// What few tracks have.
struct TrackDetails {
  std::vector<std::uint64_t> descents;  // The positions whose step is lower than the one before.
  std::vector<Rollback> rollbacks;      // Those of them that are no strays.
  std::int64_t top_before_descent = 0;  // Of the last descent, which more entries may show in another light.
  std::uint64_t repeats = 0;            // The entries whose step equals the one before.
  std::uint64_t ascends_from = 0;       // The last position at which the step did not rise.
  std::vector<StartMark> start_marks;
  std::vector<MetadataRef> later_metadata;  // Of a tag whose metadata is its message.
};

struct Track {
  // `all` begins with the entries that it has. Costs the new extents, and the entries of those that do not ascend.
  void grow(Column all);

  [[nodiscard]] const TrackDetails& details() const;
  [[nodiscard]] bool ascends() const { return details().ascends_from == 0; }
  // The entries before the first descent.
  [[nodiscard]] Column first_stretch() const;
  // The highest step since the last rollback.
  [[nodiscard]] std::int64_t top() const;
  // How many entries were written before the file's Start of this index.
  [[nodiscard]] std::uint64_t position_at_start(std::size_t index) const;

  std::shared_ptr<const TrackOrigin> origin;
  MetadataRef metadata;
  Column entries{};
  std::shared_ptr<const TrackDetails> rare{};  // Null for most.
  std::int64_t highest_step = INT64_MIN;
  std::uint32_t fingerprint = 0;    // Of its first tensor.
  std::uint16_t starts_before = 0;  // The file's Starts before its first entry.
  bool takes_unlabelled = false;    // Whether the file's later tensors of this tag belong here if they name no plugin.
};

using TrackRef = std::shared_ptr<const Track>;

}  // namespace runboard::host
