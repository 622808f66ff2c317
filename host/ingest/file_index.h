// Sorts the records of one file into tracks. Belongs to one thread at a time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "host/ingest/event_decoder.h"
#include "host/ingest/mold.h"
#include "host/ingest/track_builder.h"
#include "host/store/track.h"
#include "runboard/record_reader.h"

namespace runboard::host {

class FileIndex {
 public:
  explicit FileIndex(FileOrigin origin);
  FileIndex(FileOrigin origin, ArchiveReader& archive);

  // The hot loop. It takes records until the reader has reached `until`, or one is not sound.
  void add_records(RecordReader& reader, std::uint64_t until);
  void add(const Record& record);
  void add_damage(std::uint64_t offset, std::uint64_t length, std::string_view reason);

  [[nodiscard]] FileContents contents();

  // An empty index that knows the same tags, in which another thread can read a later part of the file.
  [[nodiscard]] FileIndex continuation() const;
  // Appends such a part, and gives the same as reading on would have. Returns false, and changes nothing, if the part
  // has anything whose meaning depends on what came before it.
  [[nodiscard]] bool absorb(FileIndex&& later);

  // Shares the blocks, so that it can be saved while this one reads on. Call it after contents(), and only save it.
  [[nodiscard]] FileIndex copy() const;
  void save(ArchiveWriter& archive);

 private:
  // A track, and how values find it.
  struct Lane {
    // A quick test that may say no to a value that belongs here.
    [[nodiscard]] bool expects(const DecodedValue& value) const;

    Lane* successor = nullptr;  // Tags come in the same order at every step, so this spares most look-ups.
    Mold mold{};
    TrackBuilder track;
    std::string tag;  // As written.
    std::string plugin;
    Kind kind;
    bool takes_unlabelled = false;     // Whether a later tensor that names no plugin belongs here.
    std::optional<Form> usual_form{};  // A value of this form and tag belongs here even if it names no plugin.
  };

  explicit FileIndex(std::shared_ptr<const TrackOrigin> origin);

  [[nodiscard]] const FileOrigin& file() const { return std::get<FileOrigin>(*origin_); }
  void add_each_record(RecordReader& reader, std::uint64_t until);
  void add_each_record_inlined(RecordReader& reader, std::uint64_t until);
  [[nodiscard]] bool add_molded(std::string_view payload);
  void note_time(double wall_time);
  Lane& add_lane(Lane lane);
  [[nodiscard]] Lane* twin_of(const Lane& other);
  void add_value(const DecodedValue& value, const Record& record);
  void add_unlabelled(const DecodedValue& value, const Record& record);
  void append(Lane& lane, const DecodedValue& value, const Record& record);
  [[nodiscard]] Lane* find(std::string_view tag, const auto& fits);
  [[nodiscard]] Lane& lane_for(const DecodedValue& value, std::string_view plugin, Kind kind);

  std::shared_ptr<const TrackOrigin> origin_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::unordered_multimap<std::string_view, Lane*> lanes_by_tag_;
  Lane* latest_ = nullptr;
  std::size_t block_size_ = Block::kCapacity;
  StartLog starts_;
  TrackBuilder starts_alone_;
  DecodedEvent event_;
  FileContents facts_;  // All but the tracks.
};

}  // namespace runboard::host
