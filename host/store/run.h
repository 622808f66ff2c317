// A run at one moment: its files' tracks, joined into series. Once the store has published one, it never changes.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/store/history.h"
#include "host/store/track.h"

namespace runboard::host {

class StoredSeries {
 public:
  // `previous` is the same series in the run's last state, if it had one.
  StoredSeries(std::shared_ptr<const Metadata> metadata, std::vector<TrackRef> tracks, const StoredSeries* previous);

  [[nodiscard]] const Metadata& metadata() const { return *metadata_; }
  [[nodiscard]] std::span<const TrackRef> tracks() const { return tracks_; }

  // Worked out on first use, so that loading pays nothing for series that nobody looks at.
  [[nodiscard]] const History& history() const;

  // The store's version when the series last changed, and when it last did other than by an append.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  // For the store, before any reader can see the series.
  void stamp(std::uint64_t version);

 private:
  [[nodiscard]] bool only_appends_to(const StoredSeries& previous) const;

  std::shared_ptr<const Metadata> metadata_;
  std::vector<TrackRef> tracks_;
  std::uint64_t version_ = 0;
  std::uint64_t epoch_ = 0;
  mutable std::once_flag is_replayed_;
  mutable std::unique_ptr<const History> history_;
};

using SeriesRef = std::shared_ptr<const StoredSeries>;

struct StoredRun {
  [[nodiscard]] std::span<const SeriesRef> series_of(std::string_view plugin) const;
  [[nodiscard]] std::span<const SeriesRef> series_of(std::string_view plugin, std::string_view tag) const;

  std::string name;
  std::string directory;
  std::uint64_t id = 0;
  std::uint64_t version = 0;
  double start_time = kAfterAllTime;  // These two stay infinite while the run has no sound event.
  double last_time = kBeforeAllTime;
  std::vector<SeriesRef> series{};  // By plugin, then tag.
  std::vector<DamagedStretch> damage{};
  std::uint64_t damage_count = 0;
};

// A run that awaits its id and version.
struct RunDraft {
  StoredRun run;
  std::vector<StoredSeries*> changed_series{};
  bool has_other_tags = false;
};

// `files` are in name order. Series that have not changed are shared with `previous`, which may be null.
[[nodiscard]] RunDraft assemble_run(std::string name, std::string directory,
                                    std::span<const std::shared_ptr<const FileContents>> files,
                                    const StoredRun* previous);

}  // namespace runboard::host
