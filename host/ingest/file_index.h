// Sorts the records of one file into tracks. Belongs to one thread at a time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "host/ingest/event_decoder.h"
#include "host/ingest/track_builder.h"
#include "host/store/track.h"
#include "runboard/record_reader.h"

namespace runboard::host {

class FileIndex {
 public:
  explicit FileIndex(Source source);

  void add(const Record& record);
  void add_damage(std::uint64_t offset, std::uint64_t length, std::string_view reason);

  [[nodiscard]] FileContents contents();

 private:
  // A track, and how values find it.
  struct Lane {
    // A quick test that may say no to a value that belongs here.
    [[nodiscard]] bool expects(const DecodedValue& value) const;

    std::string tag;  // As written.
    std::string plugin;
    Kind kind;
    bool takes_unlabelled;  // Whether a later tensor that names no plugin belongs here.
    TrackBuilder track;
    std::optional<Form> usual_form{};  // A value of this form and tag belongs here even if it names no plugin.
    Lane* successor = nullptr;         // Tags come in the same order at every step, so this spares most look-ups.
  };

  void add_value(const DecodedValue& value, const Record& record);
  void add_unlabelled(const DecodedValue& value, const Record& record);
  void append(Lane& lane, const DecodedValue& value, const Record& record);
  [[nodiscard]] Lane* find(std::string_view tag, const auto& fits);
  [[nodiscard]] Lane& lane_for(const DecodedValue& value, std::string_view plugin, Kind kind);

  std::shared_ptr<const Source> source_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::unordered_multimap<std::string_view, Lane*> lanes_by_tag_;
  Lane* latest_ = nullptr;
  StartLog starts_;
  TrackBuilder starts_alone_;
  DecodedEvent event_;
  FileContents facts_;  // All but the tracks.
};

}  // namespace runboard::host
