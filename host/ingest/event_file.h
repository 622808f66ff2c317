// Follows one event file as it grows, shrinks or is replaced. No descriptor stays open between readings.
// Belongs to one thread at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/base/file.h"
#include "host/ingest/file_index.h"
#include "host/ingest/record_reader.h"

namespace runboard::host {

class EventFile {
 public:
  explicit EventFile(Source source) : source_(std::move(source)), index_(std::make_unique<FileIndex>(source_)) {}

  // Reads about `budget` more bytes, from the start if those read before have changed.
  // Returns whether it reached the end. Throws std::system_error.
  bool read(std::uint64_t budget);

  [[nodiscard]] std::shared_ptr<const FileContents> contents();

  // The file as read() last found it.
  [[nodiscard]] const FileStamp& stamp() const { return stamp_; }
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  // Whether the file is being read again, and has not yet got as far as it was.
  [[nodiscard]] bool is_catching_up() const { return offset_ < former_offset_; }

  // Whether the last bytes look like a record that has yet to be completed.
  [[nodiscard]] bool has_unfinished_tail() const { return offset_ < stamp_.size && !damaged_tail_; }

 private:
  // A checksum of some bytes that have been read, to notice if they change.
  struct Sample {
    static Sample take(const File& file, std::uint64_t offset, std::uint64_t length);
    bool operator==(const Sample&) const = default;

    std::uint64_t offset = 0;
    std::uint64_t length = 0;
    std::uint32_t checksum = 0;
  };

  [[nodiscard]] bool has_only_grown(const File& file, const FileStamp& now) const;
  void start_again();
  void note_gap(const File& file, const Gap& gap);
  void remember(const File& file, std::uint64_t offset);

  Source source_;
  std::unique_ptr<FileIndex> index_;
  FileStamp stamp_;
  std::uint64_t offset_ = 0;
  std::uint64_t former_offset_ = 0;
  Sample head_;
  Sample last_read_;
  std::vector<Sample> gaps_;                    // A hole may be filled in later.
  std::optional<std::uint64_t> doubtful_size_;  // At this size, a record that was taken for cut off may be whole.
  std::optional<Gap> damaged_tail_;             // Not in the index, because more bytes may make it longer.
};

}  // namespace runboard::host
