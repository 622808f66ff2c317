#include "host/ingest/event_file.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <utility>

#include "host/base/limits.h"
#include "runboard/detail/crc32c.h"

namespace runboard::host {
namespace {

constexpr std::uint64_t kGapSampleBytes = 256 * kKiB;

constexpr std::uint64_t kRemoteSliceBytes = 8 * kMiB;
constexpr std::size_t kMostRemoteHelpers = 3;

// For this long after a write, the file system may yet deliver more under the same stamp: its clock is coarse, and
// NFS shows a file's new length before its new bytes, with zeros until then.
constexpr std::chrono::seconds kSettlingTime{60};

std::string_view why_no_events(const File& file) {
  return is_lfs_pointer(file.read(0, kLfsPointerStart.size())) ? kLfsPointerReason : "nothing in it is an event record";
}

// The sound records in a row that begin in a stretch of a file.
struct Part {
  static Part read(const File& file, std::uint64_t start, std::uint64_t end, std::uint64_t size, FileIndex index) {
    const auto first = RecordReader(file, start, end).next();
    const auto begin = first ? first->offset : end;
    RecordReader reader(file, begin, size);
    index.add_records(reader, end);
    return {.begin = begin, .end = reader.offset(), .digest = reader.digest(), .index = std::move(index)};
  }

  std::uint64_t begin;
  std::uint64_t end;
  std::uint64_t digest;
  FileIndex index;
};

}  // namespace

EventFile::Reading EventFile::read(std::uint64_t budget, std::size_t helpers) {
  is_settled_ = false;
  const File file(origin_.path);
  const FileStamp now = file.stamp();
  if (now != position_.stamp && !has_only_grown(file, now)) start_again();
  rests_on_samples_ = rests_on_samples_ || (now != position_.stamp && position_.offset != 0);
  if (recheck_) recheck(file, *recheck_, budget);
  if (file.is_remote()) {
    // The wait is for the network, so the helpers' share goes into a longer read, whose parts come side by side.
    budget = std::min(budget, kRemoteSliceBytes) * (1 + std::min(helpers, kMostRemoteHelpers));
    helpers = 0;
    const bool is_all_known = now == position_.stamp && position_.offset == now.size;
    const auto start =
        position_.offset -
        std::min(position_.offset, ReadPosition::kSampleBytes);  // The next sample may reach back that far.
    if (!is_all_known) file.prefetch(start, position_.offset - start + budget + (2 * RecordReader::kDefaultReadAhead));
  }
  RecordReader reader(file, position_.offset, now.size);
  reader.skip_search_to(searched_up_to(file, now));
  position_.stamp = now;

  bool is_at_end = false;
  try {
    is_at_end = read_in_parts(file, reader, budget, helpers);
    digest_ += reader.digest();
    if (reader.offset() != position_.offset) note_progress(file, reader.offset());
  } catch (...) {
    // The index is ahead of the samples, and going on from either would repeat or lose records.
    start_again();
    throw;
  }
  if (is_at_end) note_tail(file, reader);
  const bool is_catching_up = !is_at_end && position_.offset < former_offset_;
  if (is_catching_up) return {.is_at_end = false, .contents = nullptr};
  former_offset_ = 0;
  const bool had_news = std::exchange(has_news_, false);
  return {.is_at_end = is_at_end && !recheck_, .contents = had_news ? contents() : nullptr};
}

void EventFile::recheck(const File& file, Recheck& pass, std::uint64_t budget) {
  const bool was_due = std::exchange(pass.is_due, true);
  if (!was_due) return;
  if (pass.offset == 0) rests_on_samples_ = false;
  RecordReader reader(file, pass.offset, position_.offset);
  bool has_more = true;
  while (has_more && reader.offset() < pass.offset + budget) has_more = reader.next().has_value();
  pass.offset = reader.offset();
  pass.digest += reader.digest();
  if (has_more && pass.offset < position_.offset) return;
  if (pass.digest == digest_) {
    recheck_.reset();
  } else {
    start_again();
  }
}

bool EventFile::has_only_grown(const File& file, const FileStamp& now) const {
  return position_.offset == 0 || (position_.can_go_on(file, now) && now.size < doubtful_size_ && has_same_gaps(file));
}

bool EventFile::has_same_gaps(const File& file) const {
  return std::ranges::all_of(gaps_, [&](const FileSample& sample) { return sample.is_still_in(file); });
}

// A long tail without a record, as in an archive that has "tfevents" in its name, is not searched anew as it grows.
std::uint64_t EventFile::searched_up_to(const File& file, const FileStamp& now) const {
  const bool is_same_tail = tail_.length > kGapSampleBytes && now.inode == position_.stamp.inode &&
                            (now == position_.stamp || (now.size > position_.stamp.size && !tail_fault_.empty()));
  return is_same_tail && tail_start_.is_still_in(file) ? tail_.searched_up_to : 0;
}

void EventFile::start_again() {
  const auto former_offset = std::max(former_offset_, position_.offset);
  *this = EventFile(origin_);
  former_offset_ = former_offset;
}

// A helper has to guess where the first record of its part is. Its work counts only if reading up to there ends at that
// very byte. Returns whether the end of the file was reached.
bool EventFile::read_in_parts(const File& file, RecordReader& reader, std::uint64_t budget, std::size_t helpers) {
  const auto length =
      std::min(budget, ((std::max(position_.stamp.size, position_.offset) - position_.offset) / (helpers + 1)) + 1);
  if (helpers == 0 || length < budget / 4) return read_records(file, reader, position_.offset + budget);
  std::vector<std::future<Part>> parts;
  for (auto start = position_.offset + length; parts.size() < helpers; start += length) {
    parts.push_back(std::async(Part::read, std::cref(file), start, std::min(start + length, position_.stamp.size),
                               position_.stamp.size, index_->continuation()));
  }
  auto until = position_.offset + length;
  for (auto& pending : parts) {
    if (read_records(file, reader, until)) return true;
    if (Part part = pending.get(); part.begin == reader.offset() && index_->absorb(std::move(part.index))) {
      digest_ += reader.digest() + part.digest;
      reader = RecordReader(file, part.end, position_.stamp.size);
    }
    until += length;
  }
  return read_records(file, reader, until);
}

// Returns whether it reached the end.
bool EventFile::read_records(const File& file, RecordReader& reader, std::uint64_t until) {
  for (index_->add_records(reader, until); reader.offset() < until; index_->add_records(reader, until)) {
    const auto expected = reader.offset();
    const auto record = reader.next();
    if (!record) return true;
    if (record->offset != expected) note_gap(file, reader.last_gap());
    index_->add(*record);
  }
  return false;
}

void EventFile::note_progress(const File& file, std::uint64_t offset) {
  position_.move_to(file, offset);
  has_news_ = true;
  tail_ = {};
  tail_fault_ = {};
}

void EventFile::note_gap(const File& file, const Gap& gap) {
  index_->add_damage(gap.offset, gap.length, explain(gap.verdict));
  if (gap.verdict == Verdict::kUnfinished) doubtful_size_ = std::min(doubtful_size_, gap.claimed_end);
  if (gaps_.size() == kMaxListedDamage) return;
  gaps_.push_back(FileSample::take(file, gap.offset, std::min(gap.length, kGapSampleBytes)));
  // A hole that was filled before it could be sampled.
  if (RecordReader(file, gap.offset, gap.offset + gap.length, 0).here()) doubtful_size_ = 0;
}

void EventFile::note_tail(const File& file, RecordReader& reader) {
  const auto former_length = std::exchange(tail_, reader.last_gap()).length;
  if (tail_.length > kGapSampleBytes) tail_start_ = FileSample::take(file, tail_.offset, kGapSampleBytes);
  is_settled_ = tail_.length == 0 || file.is_remote() || !was_modified_within(position_.stamp, kSettlingTime);

  std::string_view fault;  // A record that is cut off is how every crash, and every write under way, leaves a file.
  if (tail_.verdict != Verdict::kUnfinished && reader.ends_in_zeros()) {
    if (is_settled_) fault = "the file ends in zeros";
  } else if (tail_.verdict != Verdict::kUnfinished) {
    fault = position_.offset == 0 ? why_no_events(file) : explain(tail_.verdict);
  }
  const auto former_tail_fault = std::exchange(tail_fault_, fault);
  if (former_tail_fault != fault || (!fault.empty() && former_length != tail_.length)) has_news_ = true;
}

std::function<void(ArchiveWriter&)> EventFile::saver() {
  return
      [number = origin_.number, now = state(), digest = digest_, head = position_.head, last_read = position_.last_read,
       gaps = gaps_, doubtful_size = doubtful_size_, contents = index_->contents()](ArchiveWriter& archive) {
        archive(number, now.stamp, now.offset, std::uint8_t{now.rests_on_samples}, digest, head, last_read, gaps,
                doubtful_size);
        FileIndex::save(*contents, archive);
      };
}

bool EventFile::restore(ArchiveReader& archive, const Segments& segments) {
  EventFile saved(origin_);
  std::uint32_t number = 0;
  std::uint8_t rests_on_samples = 0;
  archive(number, saved.position_.stamp, saved.position_.offset, rests_on_samples, saved.digest_, saved.position_.head,
          saved.position_.last_read, saved.gaps_, saved.doubtful_size_);
  const auto is_short = [](const FileSample& sample) { return sample.length <= kGapSampleBytes; };
  ArchiveReader::require(is_short(saved.position_.head) && is_short(saved.position_.last_read) &&
                         std::ranges::all_of(saved.gaps_, is_short));

  // Stricter than while a file is followed: another inode, or a change that left the size alone, is another file.
  const File file(origin_.path);
  const FileStamp now = file.stamp();
  const bool may_have_grown = now.inode == saved.position_.stamp.inode && now.size > saved.position_.stamp.size;
  const bool is_same = now == saved.position_.stamp
                           ? file.is_remote() || (saved.position_.has_same_samples(file) && saved.has_same_gaps(file))
                           : may_have_grown && saved.has_only_grown(file, now);
  if (number != origin_.number || !is_same) return false;
  saved.index_ = std::make_unique<FileIndex>(origin_, archive, segments);
  if (!file.is_remote() && (rests_on_samples != 0 || now != saved.position_.stamp)) saved.recheck_ = Recheck();
  *this = std::move(saved);
  return true;
}

FileRef EventFile::contents() {
  index_->set_modified(modified_seconds(position_.stamp));
  if (tail_fault_.empty()) return index_->contents();
  auto contents = std::make_shared<FileContents>(*index_->contents());
  ++contents->damage_count;
  contents->damage.push_back({.file = origin_.path.text(),
                              .offset = tail_.offset,
                              .length = tail_.length,
                              .reason = std::string(tail_fault_)});
  return contents;
}

}  // namespace runboard::host
