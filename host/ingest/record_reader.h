// Splits a file into records, each of which is a length, its checksum, a payload and its checksum.
// Damage costs only the records that it touches: the reader searches on for the next one with two good checksums.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "host/base/file.h"

namespace runboard::host {

// What lies at some offset of a file.
enum class Verdict : std::uint8_t { kSound, kUnfinished, kBadLength, kBadPayload, kTooLong };

[[nodiscard]] std::string_view explain(Verdict verdict);

// Bytes that are not part of any sound record.
struct Gap {
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  Verdict verdict = Verdict::kSound;  // On its first bytes.
  std::uint64_t claimed_end = 0;      // If kUnfinished: the size of file at which that verdict is due again.
  std::uint64_t searched_up_to = 0;   // However the file grows, no sound record starts in the gap before this.
};

struct Record {
  std::uint64_t offset;
  std::string_view payload;  // Valid until the reader is used again.
};

class RecordReader {
 public:
  static constexpr std::size_t kHeaderBytes = 12;
  static constexpr std::size_t kFooterBytes = 4;
  static constexpr std::size_t kDefaultReadAhead = std::size_t{256} * 1024;

  // Reads from `offset` up to `size`.
  RecordReader(const File& file, std::uint64_t offset, std::uint64_t size, std::size_t read_ahead = kDefaultReadAhead)
      : file_(&file), size_(size), read_ahead_(read_ahead), offset_(offset) {}

  // The next sound record. If bytes had to be skipped to reach it, `offset` is beyond the previous offset(), and
  // last_gap() tells why.
  [[nodiscard]] std::optional<Record> next();

  // The record right at offset(), with no search for a later one.
  [[nodiscard]] std::optional<Record> here();

  // The end of the last sound record, where a later reader goes on.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  // Once next() has found nothing, this is all that is left of the file.
  [[nodiscard]] const Gap& last_gap() const { return gap_; }

  // Spares the search after damage the bytes that an earlier reader has searched.
  void skip_search_to(std::uint64_t offset) { search_from_ = offset; }

  [[nodiscard]] bool ends_in_zeros();

 private:
  struct Finding {
    Verdict verdict;
    std::string_view payload{};
    std::uint64_t end = 0;
  };

  [[nodiscard]] Finding examine(std::uint64_t offset);
  [[nodiscard]] std::optional<Record> resynchronise(const Finding& fault);
  [[nodiscard]] Record accept(std::uint64_t offset, const Finding& finding);

  // At least `length` bytes, or fewer if the file ends first.
  [[nodiscard]] std::string_view bytes_from(std::uint64_t offset, std::size_t length);
  void fill(std::uint64_t offset, std::size_t length);

  const File* file_;
  std::uint64_t size_;
  std::size_t read_ahead_;
  std::uint64_t offset_;
  std::uint64_t search_from_ = 0;
  Gap gap_;

  std::unique_ptr<char[]> buffer_;  // NOLINT(*-avoid-c-arrays): a vector would zero it first.
  std::size_t capacity_ = 0;
  std::uint64_t window_offset_ = 0;
  std::string_view window_;  // The part of the buffer that is filled.
};

}  // namespace runboard::host
