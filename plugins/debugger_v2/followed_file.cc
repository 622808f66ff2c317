#include "followed_file.h"

#include <utility>

#include "debug_event.h"
#include "dump_limits.h"
#include "runboard/fields.h"

namespace runboard::debugger_v2 {
namespace {

constexpr std::uint64_t kSliceBytes = std::uint64_t{1} << 20U;
constexpr std::size_t kUsualRecordBytes = 2048;
constexpr std::size_t kFrameBytes = RecordReader::kHeaderBytes + RecordReader::kFooterBytes;

// The number of records in a gap, if their lengths still lead exactly to its end.
std::optional<std::size_t> count_records(const File& file, const Gap& gap) {
  std::size_t count = 0;
  for (std::uint64_t done = 0; done < gap.length; ++count) {
    const auto left = gap.length - done;
    const auto header = file.read(gap.offset + done, sizeof(std::uint64_t));
    if (left < kFrameBytes || header.size() < sizeof(std::uint64_t)) return std::nullopt;
    const auto length = load_unaligned<std::uint64_t>(header.data());
    if (length == 0 || length > left - kFrameBytes) return std::nullopt;
    done += length + kFrameBytes;
  }
  return count;
}

Damage damage_of(const Gap& gap) {
  return {.offset = gap.offset, .length = gap.length, .reason = std::string(explain(gap.verdict))};
}

}  // namespace

bool FollowedFile::advance(const Visitor& visitor) {
  try {
    if (!file_) file_.emplace(path_, is_record_file);
    const FileStamp stamp = file_->stamp();
    if ((is_caught_up_ && stamp == position_.stamp) || stamp.size < position_.offset) return false;
    if (stamp.size <= position_.stamp.size && stamp != position_.stamp) searched_up_to_ = 0;  // It was mended in place.
    position_.stamp = stamp;
    read_slice(*file_, visitor);
    return true;
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return false;
    is_caught_up_ = true;
    position_.stamp = {};
    return !std::exchange(last_fault_, Damage{.offset = position_.offset, .reason = reason_of(error)});
  }
}

void FollowedFile::read_slice(const File& file, const Visitor& visitor) {
  RecordReader reader(file, position_.offset, position_.stamp.size);
  reader.skip_search_to(searched_up_to_);
  is_caught_up_ = false;
  last_fault_.reset();
  auto done = position_.offset;
  for (const auto end = done + kSliceBytes; done < end; done = reader.offset()) {
    const auto record = reader.next();
    const Gap& gap = reader.last_gap();
    if (!record) {
      is_caught_up_ = true;
      searched_up_to_ = gap.searched_up_to;
      if (gap.verdict != Verdict::kUnfinished) last_fault_ = damage_of(gap);
      break;
    }
    if (record->offset != done) lose(damage_of(gap), count_records(file, gap), visitor);
    const auto refuse = [&](const std::exception& error) {
      lose({.offset = record->offset, .length = reader.offset() - record->offset, .reason = error.what()}, 1, visitor);
    };
    try {
      visitor.on_record(*record);
    } catch (const BadRecord& error) {
      refuse(error);
    } catch (const wire::Malformed& error) {
      refuse(error);
    }
  }
  position_.move_to(file, done);
}

void FollowedFile::lose(Damage damage, std::optional<std::size_t> count, const Visitor& visitor) {
  ++damage_count_;
  if (damage_count_ <= kMaxListedDamage) damage_.push_back(std::move(damage));
  if (visitor.on_lost) visitor.on_lost(count);
}

bool FollowedFile::is_replaced() const {
  if (!file_) return false;
  if (has_lost_a_record_) return true;
  const auto now = path_.stamp();
  if (!now || now == position_.stamp) return !now;
  try {
    return now->inode != file_->stamp().inode || !position_.can_go_on(*file_, *now);
  } catch (const std::system_error&) {
    return true;
  }
}

std::string FollowedFile::read(std::uint64_t offset) const {
  if (file_) {
    RecordReader reader(*file_, offset, position_.offset, kUsualRecordBytes);
    if (const auto record = reader.here()) return std::string(record->payload);
  }
  has_lost_a_record_ = true;
  throw std::runtime_error(path_.text() + " has changed at byte " + std::to_string(offset) +
                           ", and will be read again");
}

std::vector<Damage> FollowedFile::listed_damage() const {
  auto listed = damage_;
  if (last_fault_) listed.push_back(*last_fault_);
  return listed;
}

}  // namespace runboard::debugger_v2
