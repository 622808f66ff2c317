// What one file holds at one moment.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/store/track.h"
#include "runboard/abi.h"

namespace runboard::host {

inline constexpr double kBeforeAllTime = -std::numeric_limits<double>::infinity();
inline constexpr double kAfterAllTime = std::numeric_limits<double>::infinity();

// For comparing wall times, which some writers give in milliseconds or less. What is no time at all gives 0.
[[nodiscard]] double in_seconds(double wall_time);

using Start = runboard_start;

// A hyperparameter, as checksums. The store only needs to know whether it has changed.
struct SettingDigest {
  std::uint32_t name;
  std::uint32_t value;
};

struct DamagedStretch {
  std::string file;
  std::uint64_t offset;
  std::uint64_t length;
  std::string reason;
};

// Of a file that is gone, and that a plugin has put back. See runboard_lost_file.
struct Restored {
  std::uint64_t id;
  std::int32_t placement;
  std::size_t attempt;
};

// See runboard_output.
using AttributeMap = std::map<std::string, std::string, std::less<>>;

struct FileContents {
  // Takes tracks in any order, each in place of the one with its key if there is one.
  void put(std::vector<TrackRef> changed);

  [[nodiscard]] std::span<const TrackRef> tracks_of(std::string_view tag) const;
  // Null unless it has entries of this series.
  [[nodiscard]] const Track* find(const Metadata& metadata) const;

  // Empty if it has none of this key.
  [[nodiscard]] std::string_view attribute(std::string_view key) const;

  // Empty for a source's run.
  [[nodiscard]] const Path& path() const;
  [[nodiscard]] bool has_times() const { return earliest_time != kAfterAllTime; }
  [[nodiscard]] double opened() const { return in_seconds(first_event_time); }
  [[nodiscard]] double closed() const { return std::max(opened(), in_seconds(last_event_time)); }

  std::vector<TrackRef> tracks;  // By `precedes`. One that has not changed keeps its address. Some may be empty.
  // A few tracks for each rhythm in which the file logs, the most telling first. The rule for attempts looks only at
  // these, so its cost does not grow with the number of tags.
  std::vector<const Track*> samples;
  bool has_unlabelled = false;

  std::shared_ptr<const TrackOrigin> origin;  // Null for a source's run.
  std::optional<Restored> restored;
  std::int32_t precedence = 0;  // See runboard_claim.
  bool is_snapshot = false;
  double modified = 0;                             // In seconds since 1970.
  std::shared_ptr<const AttributeMap> attributes;  // May be null.

  std::string node;  // The machine whose clock gave the times, if that is known.
  std::vector<Start> starts;
  std::vector<SettingDigest> settings;  // By name, each with its latest value.
  // These two go by the order of writing. They are NaN while there is no event with a time.
  double first_event_time = std::numeric_limits<double>::quiet_NaN();
  double last_event_time = std::numeric_limits<double>::quiet_NaN();
  double earliest_time = kAfterAllTime;
  double latest_time = kBeforeAllTime;
  std::vector<DamagedStretch> damage;  // The first ones.
  std::uint64_t damage_count = 0;
};

using FileRef = std::shared_ptr<const FileContents>;

// When the last of these was heard of. A file without times goes by its date, unless it repeats a file that has them.
[[nodiscard]] double last_time_of(std::span<const FileRef> files);

// The order of a file's tracks: by tag, plugin and kind.
[[nodiscard]] bool precedes(const Metadata& left, const Metadata& right);

// Curves say more about a job's course than single entries do, and scalars more than tensors. Greater is more telling.
[[nodiscard]] inline auto weight_of(Kind kind, bool is_curve, std::uint64_t count) {
  return std::tuple(is_curve, kind == Kind::kScalars, count);
}

}  // namespace runboard::host
