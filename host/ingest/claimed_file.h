// Follows one file that a plugin's reader has claimed.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/ingest/log_file.h"
#include "host/ingest/reader_output.h"
#include "runboard/detail/read_position.h"

namespace runboard::host {

class ClaimedFile final : public LogFile {
 public:
  struct Setup {
    FileOrigin origin;  // With its reader.
    runboard_claim claim{};
    // Unless the file gives points, it must really lie in one of these: its run's folder, and the log directories.
    std::vector<std::string> homes{};
    bool is_read_once = false;  // Then nothing is waited for.
  };

  explicit ClaimedFile(Setup setup);

  [[nodiscard]] Reading read(std::uint64_t budget, std::size_t helpers) override;
  [[nodiscard]] std::function<void(ArchiveWriter&)> saver() override;
  [[nodiscard]] bool restore(ArchiveReader& archive, const Segments& segments) override;
  [[nodiscard]] bool is_due(const FileStamp& now) const override {
    return now != progress_.position.stamp || !is_settled_;
  }
  [[nodiscard]] State state() const override { return {progress_.position.stamp, progress_.position.offset}; }

 private:
  using Clock = std::chrono::steady_clock;

  // What starting again forgets.
  struct ReadSoFar {
    // `is_all` says that the file seems to end there for good.
    void advance(const File& file, std::string_view taken, bool is_all);

    std::shared_ptr<const TrackOrigin> origin;
    ReadPosition position{};
    std::vector<FileSample> chunks{};  // All that was used, for the cache to check.
    bool has_open_line = false;        // The last bytes were taken for a whole line, which more bytes would disprove.
    ReaderResults results{};
    std::optional<std::string> refusal{};  // The reader's reason, perhaps empty, if it is no log.
  };

  [[nodiscard]] bool grows() const { return setup_.claim.growth == RUNBOARD_APPENDED; }
  [[nodiscard]] FileContents blank_contents(const FileStamp& stamp) const;
  [[nodiscard]] bool is_at_home(const File& file) const;
  void start_again();
  // These return whether they have reached the end.
  bool read_chunks(const File& file, ReadSoFar& next, ReaderOutput& output, std::uint64_t budget) const;
  bool read_database(ReadSoFar& next, ReaderOutput& output, std::uint64_t budget) const;
  // Returns the bytes that the reader has used.
  std::size_t parse(runboard_chunk chunk, ReadSoFar& next, ReaderOutput& output) const;
  [[nodiscard]] Reading news(const File& file, bool is_at_end);

  Setup setup_;
  ReadSoFar progress_;
  std::optional<InnerRuns> shown_;
  bool is_settled_ = false;
  // A file that is being written anew keeps its old contents for a moment, or until it has come as far.
  std::uint64_t former_offset_ = 0;
  Clock::time_point shown_anyway_at_;
};

}  // namespace runboard::host
