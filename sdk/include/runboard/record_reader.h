// Splits a file into records, each of which is a length, its checksum, a payload and its checksum.
// Damage costs only the records that it touches: the reader searches on for the next one with two good checksums.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "runboard/detail/crc32c.h"
#include "runboard/file.h"

namespace runboard {

inline constexpr std::uint64_t kMaxRecordBytes = (std::uint64_t{1} << 31U) - 1;  // Protobuf's own limit on a message.

// What lies at some offset of a file.
enum class Verdict : std::uint8_t { kSound, kUnfinished, kBadLength, kBadPayload, kTooLong };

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

  // A quicker here() for many small records. It offers `take(payload)` the sound records in a row that are buffered and
  // begin before `until`, and stops in front of the first for which that returns false. `crc` is a form of crc32c.
  void take_buffered(std::uint64_t until, const auto& crc, const auto& take) {
    if (offset_ < window_offset_ || offset_ > window_offset_ + window_.size()) return;
    const char* record = window_.data() + (offset_ - window_offset_);
    const char* const end = window_.data() + window_.size();
    auto offset = offset_;
    auto digest = digest_;
    while (offset < until && static_cast<std::size_t>(end - record) >= kHeaderBytes + kFooterBytes) {
      const auto length = load_unaligned<std::uint64_t>(record);
      if (length > static_cast<std::size_t>(end - record) - kHeaderBytes - kFooterBytes) break;
      const std::string_view payload(record + kHeaderBytes, length);
      const auto checksum = load_unaligned<std::uint32_t>(payload.data() + length);
      const bool is_sound = masked_checksum(crc({record, 8})) == load_unaligned<std::uint32_t>(record + 8) &&
                            masked_checksum(crc(payload)) == checksum;
      if (!is_sound || !take(payload)) break;
      digest += ((2 * offset) + 1) * checksum;
      offset += kHeaderBytes + length + kFooterBytes;
      record += kHeaderBytes + length + kFooterBytes;
    }
    offset_ = offset;
    digest_ = digest;
  }

  // The end of the last sound record, where a later reader goes on.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  // Once next() has found nothing, this is all that is left of the file.
  [[nodiscard]] const Gap& last_gap() const { return gap_; }

  // Stands for the sound records so far and their places. Those of two stretches of a file add up.
  [[nodiscard]] std::uint64_t digest() const { return digest_; }

  // Spares the search after damage the bytes that an earlier reader has searched.
  void skip_search_to(std::uint64_t offset) { search_from_ = offset; }

  [[nodiscard]] bool ends_in_zeros();

 private:
  struct Finding {
    Verdict verdict;
    std::string_view payload{};
    std::uint64_t end = 0;
  };

  [[nodiscard]] static bool is_followed_by_its_checksum(std::string_view bytes);
  [[nodiscard]] static std::size_t skip_to_candidate(std::string_view bytes);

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
  std::uint64_t digest_ = 0;
  Gap gap_;

  std::unique_ptr<char[]> buffer_;  // NOLINT(*-avoid-c-arrays): a vector would zero it first.
  std::size_t capacity_ = 0;
  std::uint64_t window_offset_ = 0;
  std::string_view window_;  // The part of the buffer that is filled.
};

inline bool RecordReader::is_followed_by_its_checksum(std::string_view bytes) {
  return masked_crc32c(bytes) == load_unaligned<std::uint32_t>(bytes.data() + bytes.size());
}

// The offset in `bytes` of the first header that could be sound, or else of the first that is not whole.
inline std::size_t RecordReader::skip_to_candidate(std::string_view bytes) {
  std::size_t index = 0;
  for (; index + kHeaderBytes <= bytes.size(); ++index) {
    // Noise rarely passes the first test, and zeros never pass the second.
    if (load_unaligned<std::uint64_t>(&bytes[index]) <= kMaxRecordBytes &&
        load_unaligned<std::uint32_t>(&bytes[index + 8]) != 0) {
      break;
    }
  }
  return index;
}

[[nodiscard]] inline std::string_view explain(Verdict verdict) {
  switch (verdict) {
    case Verdict::kUnfinished:
      return "a record was cut off";
    case Verdict::kBadLength:
      return "a record's length fails its checksum";
    case Verdict::kBadPayload:
      return "a record's content fails its checksum";
    case Verdict::kTooLong:
      return "a record claims more than the limit of 2 GiB";
    case Verdict::kSound:
      break;
  }
  return "the record is sound";
}

[[gnu::flatten]] inline std::optional<Record> RecordReader::next() {
  const Finding finding = examine(offset_);
  if (finding.verdict != Verdict::kSound) [[unlikely]] {
    return resynchronise(finding);
  }
  return accept(offset_, finding);
}

inline std::optional<Record> RecordReader::here() {
  const Finding finding = examine(offset_);
  return finding.verdict == Verdict::kSound ? std::optional(accept(offset_, finding)) : std::nullopt;
}

inline bool RecordReader::ends_in_zeros() {
  return size_ >= kFooterBytes &&
         bytes_from(size_ - kFooterBytes, kFooterBytes).find_first_not_of('\0') == std::string_view::npos;
}

inline RecordReader::Finding RecordReader::examine(std::uint64_t offset) {
  auto bytes = bytes_from(offset, kHeaderBytes);
  if (bytes.size() < kHeaderBytes) return {.verdict = Verdict::kUnfinished};
  if (!is_followed_by_its_checksum({bytes.data(), 8})) return {.verdict = Verdict::kBadLength};
  const auto length = load_unaligned<std::uint64_t>(bytes.data());
  if (length > kMaxRecordBytes) return {.verdict = Verdict::kTooLong};

  const auto whole = kHeaderBytes + length + kFooterBytes;
  if (bytes.size() < whole && offset + whole <= size_) bytes = bytes_from(offset, whole);
  if (bytes.size() < whole) return {.verdict = Verdict::kUnfinished, .end = offset + whole};
  const std::string_view payload(bytes.data() + kHeaderBytes, length);
  if (!is_followed_by_its_checksum(payload)) return {.verdict = Verdict::kBadPayload};
  return {.verdict = Verdict::kSound, .payload = payload, .end = offset + whole};
}

[[gnu::noinline]] inline std::optional<Record> RecordReader::resynchronise(const Finding& fault) {
  constexpr auto kSmallestRecord = kHeaderBytes + kFooterBytes;
  gap_ = {.offset = offset_,
          .verdict = fault.verdict,
          .claimed_end = fault.end,
          .searched_up_to = size_ - std::min(size_, kSmallestRecord)};
  for (auto candidate = std::max(offset_ + 1, search_from_); candidate + kSmallestRecord <= size_; ++candidate) {
    candidate += skip_to_candidate(bytes_from(candidate, kHeaderBytes));
    const Finding finding = examine(candidate);
    if (finding.verdict == Verdict::kUnfinished) gap_.searched_up_to = std::min(gap_.searched_up_to, candidate);
    if (finding.verdict != Verdict::kSound) continue;
    gap_.length = candidate - offset_;
    return accept(candidate, finding);
  }
  gap_.length = std::max(size_, offset_) - offset_;
  return std::nullopt;
}

inline Record RecordReader::accept(std::uint64_t offset, const Finding& finding) {
  digest_ += ((2 * offset) + 1) * load_unaligned<std::uint32_t>(finding.payload.data() + finding.payload.size());
  offset_ = finding.end;
  return {.offset = offset, .payload = finding.payload};
}

inline std::string_view RecordReader::bytes_from(std::uint64_t offset, std::size_t length) {
  if (offset < window_offset_ || offset + length > window_offset_ + window_.size()) [[unlikely]] {
    fill(offset, length);
  }
  return window_.substr(offset - window_offset_);
}

[[gnu::noinline]] inline void RecordReader::fill(std::uint64_t offset, std::size_t length) {
  const bool starts_in_window = offset >= window_offset_ && offset - window_offset_ < window_.size();
  const auto kept = starts_in_window ? window_.substr(offset - window_offset_) : std::string_view();
  const auto wanted = std::max(kept.size(), std::min(length + read_ahead_, std::max(size_, offset) - offset));

  decltype(buffer_) outgrown;
  if (wanted > capacity_) {
    // NOLINTNEXTLINE(*-avoid-c-arrays)
    outgrown = std::exchange(buffer_, std::make_unique_for_overwrite<char[]>(wanted));
    capacity_ = wanted;
  }
  if (!kept.empty()) std::memmove(buffer_.get(), kept.data(), kept.size());
  const auto filled =
      kept.size() + file_->read(offset + kept.size(), std::span(buffer_.get(), wanted).subspan(kept.size()));
  if (filled < wanted) size_ = offset + filled;  // The file has shrunk.
  window_offset_ = offset;
  window_ = {buffer_.get(), filled};
}

// A File::Proof for logs. An empty file has nothing to give away, and may become one.
[[nodiscard]] inline bool is_record_file(const File& file) {
  const auto size = file.stamp().size;
  return size == 0 || RecordReader(file, 0, size, 0).here();
}

}  // namespace runboard
