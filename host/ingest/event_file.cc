#include "host/ingest/event_file.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "host/base/limits.h"
#include "runboard/crc32c.h"

namespace runboard::host {
namespace {

constexpr std::uint64_t kEndSampleBytes = 4 * kKiB;
constexpr std::uint64_t kGapSampleBytes = 256 * kKiB;

// For this long after a write, the file system may yet deliver more under the same stamp: its clock is coarse, and
// NFS shows a file's new length before its new bytes, with zeros until then.
constexpr std::chrono::seconds kSettlingTime{60};

bool is_recent(const FileStamp& stamp) {
  return std::chrono::nanoseconds(stamp.modified_ns) >
         std::chrono::system_clock::now().time_since_epoch() - kSettlingTime;
}

}  // namespace

EventFile::Sample EventFile::Sample::take(const File& file, std::uint64_t offset, std::uint64_t length) {
  const auto bytes = file.read(offset, length);
  return {.offset = offset, .length = bytes.size(), .checksum = crc32c(bytes)};
}

EventFile::Reading EventFile::read(std::uint64_t budget) {
  is_settled_ = false;
  const File file(source_.path);
  const FileStamp now = file.stamp();
  if (now != stamp_ && !has_only_grown(file, now)) start_again();
  RecordReader reader(file, offset_, now.size);
  reader.skip_search_to(searched_up_to(file, now));
  stamp_ = now;

  bool is_at_end = false;
  try {
    is_at_end = read_records(file, reader, budget);
  } catch (...) {
    // The index is ahead of the samples, and going on from either would repeat or lose records.
    start_again();
    throw;
  }
  if (is_at_end) note_tail(file, reader);
  const bool is_catching_up = !is_at_end && offset_ < former_offset_;
  if (is_catching_up) return {.is_at_end = false, .contents = nullptr};
  former_offset_ = 0;
  return {.is_at_end = is_at_end, .contents = std::exchange(has_news_, false) ? contents() : nullptr};
}

bool EventFile::has_only_grown(const File& file, const FileStamp& now) const {
  if (offset_ == 0) return true;
  // A file that was whole, and has changed without growing, was edited or replaced.
  if (now.size < offset_ || (now.size == offset_ && stamp_.size == offset_)) return false;
  // Sync tools replace a growing file again and again, so a large one is trusted on its samples.
  if (now.inode != stamp_.inode && offset_ <= kMaxRereadBytes) return false;
  if (doubtful_size_ && now.size >= *doubtful_size_) return false;
  const auto is_unchanged = [&](const Sample& sample) { return sample.is_still_in(file); };
  return is_unchanged(head_) && is_unchanged(last_read_) && std::ranges::all_of(gaps_, is_unchanged);
}

// A long tail without a record, as in an archive that has "tfevents" in its name, is not searched anew as it grows.
std::uint64_t EventFile::searched_up_to(const File& file, const FileStamp& now) const {
  const bool is_same_tail = tail_.length > kGapSampleBytes && now.inode == stamp_.inode &&
                            (now == stamp_ || (now.size > stamp_.size && !tail_fault_.empty()));
  return is_same_tail && tail_start_.is_still_in(file) ? tail_.searched_up_to : 0;
}

void EventFile::start_again() {
  const auto former_offset = std::max(former_offset_, offset_);
  *this = EventFile(source_);
  former_offset_ = former_offset;
}

// Returns whether it reached the end.
bool EventFile::read_records(const File& file, RecordReader& reader, std::uint64_t budget) {
  bool is_at_end = false;
  while (reader.offset() - offset_ < budget) {
    const auto expected = reader.offset();
    const auto record = reader.next();
    is_at_end = !record;
    if (!record) break;
    if (record->offset != expected) note_gap(file, reader.last_gap());
    index_->add(*record);
  }
  if (reader.offset() == offset_) return is_at_end;

  offset_ = reader.offset();
  has_news_ = true;
  tail_ = {};
  tail_fault_ = {};
  const auto length = std::min(offset_, kEndSampleBytes);
  if (head_.length < length) head_ = Sample::take(file, 0, length);
  last_read_ = Sample::take(file, offset_ - length, length);
  return is_at_end;
}

void EventFile::note_gap(const File& file, const Gap& gap) {
  index_->add_damage(gap.offset, gap.length, explain(gap.verdict));
  const auto doubt_from = [this](std::uint64_t size) {
    doubtful_size_ = std::min(doubtful_size_.value_or(size), size);
  };
  if (gap.verdict == Verdict::kUnfinished) doubt_from(gap.claimed_end);
  if (gaps_.size() == kMaxListedDamage) return;
  gaps_.push_back(Sample::take(file, gap.offset, std::min(gap.length, kGapSampleBytes)));
  // A hole that was filled before it could be sampled.
  if (RecordReader(file, gap.offset, gap.offset + gap.length, 0).here()) doubt_from(0);
}

void EventFile::note_tail(const File& file, RecordReader& reader) {
  const auto former_length = std::exchange(tail_, reader.last_gap()).length;
  if (tail_.length > kGapSampleBytes) tail_start_ = Sample::take(file, tail_.offset, kGapSampleBytes);
  is_settled_ = tail_.length == 0 || !is_recent(stamp_);

  std::string_view fault;  // A record that is cut off is how every crash, and every write under way, leaves a file.
  if (tail_.verdict != Verdict::kUnfinished && reader.ends_in_zeros()) {
    if (is_settled_) fault = "the file ends in zeros";
  } else if (tail_.verdict != Verdict::kUnfinished) {
    fault = offset_ == 0 ? "nothing in it is an event record" : explain(tail_.verdict);
  }
  if (std::exchange(tail_fault_, fault) != fault || (!fault.empty() && former_length != tail_.length)) has_news_ = true;
}

std::shared_ptr<const FileContents> EventFile::contents() {
  auto contents = std::make_shared<FileContents>(index_->contents());
  if (tail_fault_.empty()) return contents;
  ++contents->damage_count;
  contents->damage.push_back(
      {.file = source_.path, .offset = tail_.offset, .length = tail_.length, .reason = std::string(tail_fault_)});
  return contents;
}

}  // namespace runboard::host
