// Follows one event file as it grows, shrinks or is replaced. No descriptor stays open between readings.
// Belongs to one thread at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/ingest/file_index.h"
#include "runboard/file.h"
#include "runboard/record_reader.h"

namespace runboard::host {

class EventFile {
 public:
  explicit EventFile(FileOrigin origin) : origin_(std::move(origin)), index_(std::make_unique<FileIndex>(origin_)) {}

  struct Reading {
    bool is_at_end;
    // Null if there is nothing new. What was served before a file was replaced stays until its successor has caught up.
    FileRef contents;
  };

  // Reads about `budget` more bytes, from the start if those read before have changed. Each of so many `helpers` is a
  // thread that reads as much again. Throws std::system_error.
  [[nodiscard]] Reading read(std::uint64_t budget, std::size_t helpers = 0);

  // Returns what writes all that is known now, on any thread and whatever is read meanwhile.
  [[nodiscard]] std::function<void(ArchiveWriter&)> saver();
  // Before the first reading. Returns false, and changes nothing, unless the file is the one that was saved, or has
  // only grown since. Throws std::runtime_error if the archive makes no sense or the file cannot be read. Growth is
  // judged by samples, so the readings that follow the first also check the whole file.
  [[nodiscard]] bool restore(ArchiveReader& archive);

  // Whether read() might find something new in a file that has this stamp now.
  [[nodiscard]] bool is_due(const FileStamp& now) const { return now != stamp_ || !is_settled_; }

  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  // While it is the same, so is what saver() writes.
  struct State {
    bool operator==(const State&) const = default;

    FileStamp stamp;
    std::uint64_t offset = 0;
    bool rests_on_samples = false;
  };

  [[nodiscard]] State state() const { return {stamp_, offset_, rests_on_samples_ || recheck_.has_value()}; }

 private:
  // A checksum of some bytes that have been read, to notice if they change.
  struct Sample {
    static Sample take(const File& file, std::uint64_t offset, std::uint64_t length);
    bool operator==(const Sample&) const = default;
    [[nodiscard]] bool is_still_in(const File& file) const { return take(file, offset, length) == *this; }

    std::uint64_t offset = 0;
    std::uint64_t length = 0;
    std::uint64_t checksum = 0;
  };

  // A second pass over the records that have been read.
  struct Recheck {
    std::uint64_t offset = 0;
    std::uint64_t digest = 0;
    bool is_due = false;  // Not before what the cache had is shown.
  };

  void recheck(const File& file, Recheck& pass, std::uint64_t budget);
  [[nodiscard]] bool has_only_grown(const File& file, const FileStamp& now) const;
  [[nodiscard]] std::uint64_t searched_up_to(const File& file, const FileStamp& now) const;
  void start_again();
  bool read_in_parts(const File& file, RecordReader& reader, std::uint64_t budget, std::size_t helpers);
  bool read_records(const File& file, RecordReader& reader, std::uint64_t until);
  void note_progress(const File& file, std::uint64_t offset);
  [[nodiscard]] bool has_same_samples(const File& file) const;
  void note_gap(const File& file, const Gap& gap);
  void note_tail(const File& file, RecordReader& reader);
  [[nodiscard]] FileRef contents();

  FileOrigin origin_;
  std::unique_ptr<FileIndex> index_;
  FileStamp stamp_;
  std::uint64_t offset_ = 0;         // The end of the last sound record.
  std::uint64_t former_offset_ = 0;  // How far the file had been read before it was replaced.
  bool is_settled_ = false;
  bool has_news_ = true;

  std::uint64_t digest_ = 0;       // Of the records up to `offset_`.
  bool rests_on_samples_ = false;  // The file has changed, and only the samples say that it merely grew.
  std::optional<Recheck> recheck_;

  Sample head_;
  Sample last_read_;
  std::vector<Sample> gaps_;                  // A hole may be filled in later.
  std::uint64_t doubtful_size_ = UINT64_MAX;  // At this size, what was taken for a gap must be read again.

  // What follows the last sound record. It is not in the index, because more bytes may mend it or make it longer.
  Gap tail_;
  Sample tail_start_;
  std::string_view tail_fault_;  // Empty unless it is damage.
};

}  // namespace runboard::host
