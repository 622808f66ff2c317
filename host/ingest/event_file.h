// Follows one event file.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/ingest/file_index.h"
#include "host/ingest/log_file.h"
#include "runboard/detail/read_position.h"
#include "runboard/record_reader.h"

namespace runboard::host {

class EventFile final : public LogFile {
 public:
  explicit EventFile(FileOrigin origin) : origin_(std::move(origin)), index_(std::make_unique<FileIndex>(origin_)) {}

  [[nodiscard]] Reading read(std::uint64_t budget, std::size_t helpers) override;
  [[nodiscard]] Reading read(std::uint64_t budget) { return read(budget, 0); }
  [[nodiscard]] std::function<void(ArchiveWriter&)> saver() override;
  // Growth is judged by samples, so the readings that follow the first also check the whole file.
  [[nodiscard]] bool restore(ArchiveReader& archive, const Segments& segments) override;

  [[nodiscard]] bool is_due(const FileStamp& now) const override { return now != position_.stamp || !is_settled_; }
  [[nodiscard]] State state() const override {
    return {position_.stamp, position_.offset, rests_on_samples_ || recheck_.has_value()};
  }

 private:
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
  [[nodiscard]] bool has_same_gaps(const File& file) const;
  void note_gap(const File& file, const Gap& gap);
  void note_tail(const File& file, RecordReader& reader);
  [[nodiscard]] FileRef contents();

  FileOrigin origin_;
  std::unique_ptr<FileIndex> index_;
  ReadPosition position_;            // At the end of the last sound record.
  std::uint64_t former_offset_ = 0;  // How far the file had been read before it was replaced.
  bool is_settled_ = false;
  bool has_news_ = true;

  std::uint64_t digest_ = 0;       // Of the records that have been read.
  bool rests_on_samples_ = false;  // The file has changed, and only the samples say that it merely grew.
  std::optional<Recheck> recheck_;

  std::vector<FileSample> gaps_;              // A hole may be filled in later.
  std::uint64_t doubtful_size_ = UINT64_MAX;  // At this size, what was taken for a gap must be read again.

  // What follows the last sound record. It is not in the index, because more bytes may mend it or make it longer.
  Gap tail_;
  FileSample tail_start_;
  std::string_view tail_fault_;  // Empty unless it is damage.
};

}  // namespace runboard::host
