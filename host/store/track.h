// What one file holds, in the order it was written. Ingest makes these; all else in the store is derived from them.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "host/store/column.h"
#include "runboard/path.h"

namespace runboard::host {

enum class Kind : std::uint8_t { kScalars, kTensors };

struct Metadata {
  std::string plugin;  // Empty if the file never said.
  std::string tag;
  Kind kind = Kind::kScalars;
  std::string plugin_content{};
  std::string display_name{};
  std::string description{};
};

// One reading of a file. A file that is replaced gets a new one.
struct FileOrigin {
  Path path;
  std::uint32_t number = 0;  // Unique within the run. Tensors refer to their file by it.
};

// One series of a plugin's source.
struct SourceOrigin {
  const runboard_source* source;
  std::int64_t series_id;
};

// Where a track's tensors are.
using TrackOrigin = std::variant<FileOrigin, SourceOrigin>;

// The job said that it starts (again) at `step`, when the track had `position` entries.
struct Start {
  bool operator==(const Start&) const = default;

  std::uint64_t position;
  std::int64_t step;
  double wall_time;
};

inline constexpr double kBeforeAllTime = -std::numeric_limits<double>::infinity();
inline constexpr double kAfterAllTime = std::numeric_limits<double>::infinity();

// The entries of one tag in one file.
struct Track {
  std::shared_ptr<const TrackOrigin> origin;
  std::shared_ptr<const Metadata> metadata;
  Column entries{};
  std::vector<Start> starts{};  // At most one for each position.
  double latest_time = kBeforeAllTime;
  std::int64_t highest_step = std::numeric_limits<std::int64_t>::min();
  std::uint64_t ascends_from = 0;  // The last position at which the step did not rise.
};

using TrackRef = std::shared_ptr<const Track>;

struct DamagedStretch {
  std::string file;
  std::uint64_t offset;
  std::uint64_t length;
  std::string reason;
};

struct FileContents {
  std::vector<TrackRef> tracks;  // A track that has not changed keeps its address.
  TrackRef starts_alone;         // What the file means for the tags that it lacks. Null if it has no Start.
  double earliest_time = kAfterAllTime;
  double latest_time = kBeforeAllTime;
  std::vector<DamagedStretch> damage;  // The first ones.
  std::uint64_t damage_count = 0;
};

}  // namespace runboard::host
