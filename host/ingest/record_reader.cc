#include "host/ingest/record_reader.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "host/base/limits.h"
#include "runboard/crc32c.h"

namespace runboard::host {
namespace {

bool is_followed_by_its_checksum(std::string_view bytes) {
  return masked_crc32c(bytes) == load_unaligned<std::uint32_t>(bytes.data() + bytes.size());
}

// The offset in `bytes` of the first header that could be sound, or else of the first that is not whole.
std::size_t skip_to_candidate(std::string_view bytes) {
  std::size_t index = 0;
  for (; index + RecordReader::kHeaderBytes <= bytes.size(); ++index) {
    // Noise rarely passes the first test, and zeros never pass the second.
    if (load_unaligned<std::uint64_t>(&bytes[index]) <= kMaxRecordBytes &&
        load_unaligned<std::uint32_t>(&bytes[index + 8]) != 0) {
      break;
    }
  }
  return index;
}

}  // namespace

std::string_view explain(Verdict verdict) {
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

[[gnu::flatten]] std::optional<Record> RecordReader::next() {
  const Finding finding = examine(offset_);
  if (finding.verdict != Verdict::kSound) [[unlikely]] {
    return resynchronise(finding);
  }
  return accept(offset_, finding);
}

std::optional<Record> RecordReader::here() {
  const Finding finding = examine(offset_);
  return finding.verdict == Verdict::kSound ? std::optional(accept(offset_, finding)) : std::nullopt;
}

bool RecordReader::ends_in_zeros() {
  return size_ >= kFooterBytes &&
         bytes_from(size_ - kFooterBytes, kFooterBytes).find_first_not_of('\0') == std::string_view::npos;
}

RecordReader::Finding RecordReader::examine(std::uint64_t offset) {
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

[[gnu::noinline]] std::optional<Record> RecordReader::resynchronise(const Finding& fault) {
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

Record RecordReader::accept(std::uint64_t offset, const Finding& finding) {
  offset_ = finding.end;
  return {.offset = offset, .payload = finding.payload};
}

std::string_view RecordReader::bytes_from(std::uint64_t offset, std::size_t length) {
  if (offset < window_offset_ || offset + length > window_offset_ + window_.size()) [[unlikely]] {
    fill(offset, length);
  }
  return window_.substr(offset - window_offset_);
}

[[gnu::noinline]] void RecordReader::fill(std::uint64_t offset, std::size_t length) {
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

}  // namespace runboard::host
