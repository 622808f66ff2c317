#include "host/ingest/event_file.h"

#include <algorithm>

#include "host/base/limits.h"
#include "runboard/crc32c.h"

namespace runboard::host {
namespace {

constexpr std::uint64_t kEndSampleBytes = 4 * kKiB;
constexpr std::uint64_t kGapSampleBytes = 256 * kKiB;

}  // namespace

EventFile::Sample EventFile::Sample::take(const File& file, std::uint64_t offset, std::uint64_t length) {
  const auto bytes = file.read(offset, length);
  return {.offset = offset, .length = bytes.size(), .checksum = crc32c(bytes)};
}

bool EventFile::read(std::uint64_t budget) {
  const File file(source_.path);
  const FileStamp now = file.stamp();
  if (now != stamp_ && !has_only_grown(file, now)) start_again();
  stamp_ = now;
  damaged_tail_.reset();

  RecordReader reader(file, offset_, now.size);
  bool is_at_end = false;
  try {
    for (const auto first = offset_; !is_at_end && reader.offset() - first < budget;) {
      const auto expected = reader.offset();
      const auto record = reader.next();
      is_at_end = !record;
      if (is_at_end) break;
      if (record->offset != expected) note_gap(file, reader.last_gap());
      index_->add(*record);
    }
    remember(file, reader.offset());
  } catch (...) {
    // The index is ahead of the samples, and going on from either would repeat or lose records.
    start_again();
    throw;
  }
  if (is_at_end) {
    damaged_tail_ = reader.damaged_tail();
    former_offset_ = 0;
  }
  return is_at_end;
}

std::shared_ptr<const FileContents> EventFile::contents() {
  auto contents = std::make_shared<FileContents>(index_->contents());
  if (damaged_tail_) {
    ++contents->damage_count;
    contents->damage.push_back(
        {.file = source_.path,
         .offset = damaged_tail_->offset,
         .length = damaged_tail_->length,
         .reason = std::string(offset_ == 0 ? "nothing in it is an event record" : explain(damaged_tail_->verdict))});
  }
  return contents;
}

bool EventFile::has_only_grown(const File& file, const FileStamp& now) const {
  if (offset_ == 0) return true;
  // A file that was whole, and has changed without growing, was edited or replaced.
  if (now.size < offset_ || (now.size == offset_ && stamp_.size == offset_)) return false;
  if (doubtful_size_ && now.size >= *doubtful_size_) return false;
  const auto is_unchanged = [&](const Sample& sample) {
    return Sample::take(file, sample.offset, sample.length) == sample;
  };
  return is_unchanged(head_) && is_unchanged(last_read_) && std::ranges::all_of(gaps_, is_unchanged);
}

void EventFile::start_again() {
  const auto former_offset = std::max(former_offset_, offset_);
  *this = EventFile(source_);
  former_offset_ = former_offset;
}

void EventFile::note_gap(const File& file, const Gap& gap) {
  index_->add_damage(gap.offset, gap.length, explain(gap.verdict));
  if (gaps_.size() < kMaxListedDamage) {
    gaps_.push_back(Sample::take(file, gap.offset, std::min(gap.length, kGapSampleBytes)));
  }
  if (gap.verdict == Verdict::kUnfinished) {
    doubtful_size_ = std::min(doubtful_size_.value_or(gap.claimed_end), gap.claimed_end);
  }
}

void EventFile::remember(const File& file, std::uint64_t offset) {
  if (offset == offset_) return;
  offset_ = offset;
  const auto length = std::min(offset, kEndSampleBytes);
  if (head_.length < length) head_ = Sample::take(file, 0, length);
  last_read_ = Sample::take(file, offset - length, length);
}

}  // namespace runboard::host
