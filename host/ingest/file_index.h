// Sorts the records of one file into tracks. Belongs to one thread at a time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "host/ingest/event_decoder.h"
#include "host/ingest/event_template.h"
#include "host/ingest/track_builder.h"
#include "host/store/file_contents.h"
#include "runboard/detail/archive.h"
#include "runboard/record_reader.h"

namespace runboard::host {

using detail::ArchiveReader;
using detail::ArchiveWriter;

// Adds the hyperparameters of a summary of TensorBoard's, each in place of an earlier value.
void add_settings(std::string_view plugin_content, std::vector<SettingDigest>& settings);

class FileIndex {
 public:
  explicit FileIndex(FileOrigin origin);
  // Goes on from what save() wrote.
  FileIndex(FileOrigin origin, ArchiveReader& archive, const Segments& segments);

  static void save(const FileContents& contents, ArchiveWriter& archive);

  // The hot loop. It takes records until the reader has reached `until`, or one is not sound.
  void add_records(RecordReader& reader, std::uint64_t until);
  void add(const Record& record);
  void add_damage(std::uint64_t offset, std::uint64_t length, std::string_view reason);

  void set_modified(double seconds) { facts_.modified = seconds; }

  // All that has been added. After this the index holds nothing else, so a file at rest costs only its tracks.
  [[nodiscard]] FileRef contents();

  // An empty index that knows the tags of contents(), in which another thread can read a later part of the file.
  [[nodiscard]] FileIndex continuation() const;
  // Appends such a part, and gives the same as reading on would have. Returns false, and changes nothing, if the part
  // has anything whose meaning depends on what came before it.
  [[nodiscard]] bool absorb(FileIndex&& later);

 private:
  // A track that is being written, and how values find it.
  struct Lane {
    // A quick test that may say no to a value that belongs here.
    [[nodiscard]] bool expects(const DecodedValue& value) const;
    [[gnu::always_inline]] inline void prefetch_followers() const;

    Lane* successor = nullptr;  // Tags come in the same order at every step, so this spares most look-ups.
    EventTemplate event_template{};
    TrackBuilder builder;
    std::optional<Form> usual_form{};  // A value of this form and tag belongs here even if it names no plugin.
  };

  FileIndex(std::shared_ptr<const TrackOrigin> origin, FileRef known);

  [[nodiscard]] const FileOrigin& file() const { return std::get<FileOrigin>(*origin_); }
  void add_each_record(RecordReader& reader, std::uint64_t until, const auto& crc);
  void add_each_record_inlined(RecordReader& reader, std::uint64_t until);
  void add_by_templates(RecordReader& reader, std::uint64_t until, const auto& crc);
  void note_time(double wall_time);
  void add_value(const DecodedValue& value, const Record& record);
  void add_unlabelled(const DecodedValue& value, const Record& record);
  void note_hparams(Lane& lane, const DecodedValue& value);
  void append(Lane& lane, const DecodedValue& value, const Record& record);
  Lane& add_lane(Track track);
  [[nodiscard]] Lane* find(std::string_view tag, const auto& fits);
  [[nodiscard]] Lane* find_labelled(std::string_view tag, std::string_view plugin);
  [[nodiscard]] Lane& lane_for(const DecodedValue& value, std::string_view plugin, Kind kind);

  std::shared_ptr<const TrackOrigin> origin_;
  FileRef known_;  // As contents() last gave them.
  bool is_continuation_ = false;
  FileContents facts_;  // All but the tracks.

  // Only for the tags that have been met since then.
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::unordered_multimap<std::string_view, Lane*> lanes_by_tag_;
  Lane* latest_ = nullptr;
  std::size_t block_size_ = Block::kCapacity;
  DecodedEvent event_;
};

}  // namespace runboard::host
