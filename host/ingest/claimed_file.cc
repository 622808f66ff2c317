#include "host/ingest/claimed_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "host/base/limits.h"
#include "host/ingest/file_index.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

using namespace std::chrono_literals;

// The first is small, so that a data set costs little before it is declined.
constexpr std::uint64_t kFirstChunkBytes = 32 * kKiB;
constexpr std::uint64_t kUsualChunkBytes = 1 * kMiB;
// A file that has not been written for this long may end without a line end, unless it ends where buffers do.
constexpr auto kQuietTime = 5s;
constexpr std::uint64_t kBufferBytes = 4096;
constexpr auto kTimeToRewrite = 2s;

struct DatabaseWasReplaced : std::exception {};

bool has_points(const LogFile::InnerRuns& runs) {
  return std::ranges::any_of(runs, [](const auto& run) { return !run.second->tracks.empty(); });
}

void check_chunk_length(std::uint64_t length, bool grows) {
  if (length <= kMaxChunkBytes) return;
  throw std::runtime_error(
      fmt::format("{} is longer than the limit of {} MiB", grows ? "a line or record" : "it", kMaxChunkBytes / kMiB));
}

}  // namespace

ClaimedFile::ClaimedFile(Setup setup)
    : setup_(std::move(setup)), progress_{.origin = std::make_shared<const TrackOrigin>(setup_.origin)} {}

void ClaimedFile::start_again() {
  if (former_offset_ == 0) shown_anyway_at_ = Clock::now() + kTimeToRewrite;
  former_offset_ = std::max(former_offset_, progress_.position.offset);
  progress_ = {.origin = std::make_shared<const TrackOrigin>(setup_.origin)};
}

FileContents ClaimedFile::blank_contents(const FileStamp& stamp) const {
  FileContents blank;
  blank.precedence = std::max(setup_.claim.precedence, 1);
  blank.is_snapshot = setup_.claim.growth == RUNBOARD_SNAPSHOT;
  blank.modified = modified_seconds(stamp);
  return blank;
}

LogFile::Reading ClaimedFile::read(std::uint64_t budget, std::size_t /*helpers*/) {
  is_settled_ = false;
  const File file(setup_.origin.path);
  const FileStamp now = file.stamp();
  const bool is_database = setup_.claim.growth == RUNBOARD_DATABASE;
  const ReadPosition& position = progress_.position;
  if (now != position.stamp) {
    const bool can_go_on = is_database ? now.inode == position.stamp.inode
                                       : grows() && !progress_.has_open_line && position.can_go_on(file, now);
    if (progress_.refusal || !can_go_on) start_again();
  }

  // Nothing is kept of a reading that throws.
  ReadSoFar next = progress_;
  next.position.stamp = now;
  ReaderOutput output(next.origin, blank_contents(now), std::move(next.results));
  bool is_at_end = true;
  try {
    if (is_database && file.is_remote()) next.refusal = "a database cannot be opened in a bucket; copy it to a disk";
    if (!next.refusal)
      is_at_end = is_database ? read_database(next, output, budget) : read_chunks(file, next, output, budget);
  } catch (const DatabaseWasReplaced&) {
    start_again();
    return {.is_at_end = false, .contents = nullptr};
  }
  next.results = next.refusal ? ReaderResults() : std::move(output).finish();
  progress_ = std::move(next);

  // A database's writer may keep its news in another file.
  const bool may_have_more =
      is_database || (progress_.position.offset < now.size && was_modified_within(now, kQuietTime));
  Reading reading = news(file, is_at_end);
  is_settled_ = is_at_end && former_offset_ == 0 && (progress_.refusal || !may_have_more);
  return reading;
}

void ClaimedFile::ReadSoFar::advance(const File& file, std::string_view taken, bool is_all) {
  if (taken.empty()) return;
  chunks.push_back({.offset = position.offset, .length = taken.size(), .checksum = crc32c(taken)});
  has_open_line = is_all && !taken.ends_with('\n');
  position.move_to(file, position.offset + taken.size());
}

bool ClaimedFile::read_chunks(const File& file, ReadSoFar& next, ReaderOutput& output, std::uint64_t budget) const {
  ReadPosition& position = next.position;
  const auto size = position.stamp.size;
  const bool is_quiet = setup_.is_read_once || file.is_remote() || !was_modified_within(position.stamp, kQuietTime);
  const bool seems_finished = is_quiet && (!grows() || size % kBufferBytes != 0);
  const auto until = position.offset + budget;
  auto length = position.offset == 0 ? kFirstChunkBytes : kUsualChunkBytes;
  for (length = grows() ? length : size; position.offset < size && position.offset < until;) {
    check_chunk_length(length, grows());
    const std::string bytes = file.read(position.offset, std::min(length, size - position.offset));
    if (position.offset == 0 && is_lfs_pointer(bytes)) next.refusal = kLfsPointerReason;
    const bool is_last = bytes.size() < length || position.offset + bytes.size() == size;
    const runboard_chunk chunk{.path = {},
                               .offset = position.offset,
                               .bytes = str(bytes),
                               .is_final = is_last && seems_finished ? 1 : 0,
                               .state = {}};
    const auto used = next.refusal ? 0 : std::min(parse(chunk, next, output), bytes.size());
    next.advance(file, std::string_view(bytes).substr(0, used), chunk.is_final != 0 && used == bytes.size());
    if (is_last || next.refusal) return true;
    length = used == 0 ? 2 * length : kUsualChunkBytes;
  }
  return position.offset >= size;
}

bool ClaimedFile::read_database(ReadSoFar& next, ReaderOutput& output, std::uint64_t budget) const {
  for (std::uint64_t done = 0; done < budget;) {
    const auto used = parse({}, next, output);
    if (used == 0) return true;
    done += used;
  }
  return false;
}

std::size_t ClaimedFile::parse(runboard_chunk chunk, ReadSoFar& next, ReaderOutput& output) const {
  const runboard_reader& reader = *setup_.origin.reader;
  const std::string state = output.state();
  chunk.path = str(setup_.origin.path.text());
  chunk.state = str(state);
  const runboard_output table = output.table();
  std::size_t used = 0;
  runboard_error error{};
  const auto status = reader.parse(reader.self, &chunk, &table, &used, &error);
  if (status == RUNBOARD_OK) return used;
  if (status == RUNBOARD_INVALID && !state.empty()) throw DatabaseWasReplaced();
  if (status != RUNBOARD_DECLINED)
    throw std::runtime_error(output.refusal().empty() ? message_of(error) : output.refusal());
  next.refusal = message_of(error);
  return 0;
}

bool ClaimedFile::is_at_home(const File& file) const {
  if (file.is_remote()) return true;
  const auto real = file.real_path();
  return std::ranges::any_of(setup_.homes, [&](const std::string& home) {
    std::error_code absent;
    const auto folder = std::filesystem::canonical(home, absent);
    return !absent && std::ranges::mismatch(folder, real).in1 == folder.end();
  });
}

LogFile::Reading ClaimedFile::news(const File& file, bool is_at_end) {
  Reading reading{.is_at_end = is_at_end, .contents = nullptr};
  const bool is_catching_up = progress_.position.offset < former_offset_ && (grows() || progress_.position.offset == 0);
  if (is_catching_up && (!is_at_end || Clock::now() < shown_anyway_at_)) return reading;
  former_offset_ = 0;
  reading.skipped = progress_.refusal.value_or("");
  if (shown_ == progress_.results.runs) return reading;
  shown_ = progress_.results.runs;

  // A link may lead to any file. Points prove it to be a log, but a name or a setting could be anything.
  if (has_points(*shown_) || (!shown_->empty() && is_at_home(file))) reading.inner_runs = *shown_;
  const auto own = reading.inner_runs.extract("");
  reading.contents = own ? own.mapped() : std::make_shared<const FileContents>(blank_contents({}));
  return reading;
}

std::function<void(ArchiveWriter&)> ClaimedFile::saver() {
  return [number = setup_.origin.number, saved = progress_](ArchiveWriter& archive) {
    archive(number, saved.position, saved.chunks, std::uint8_t{saved.has_open_line}, saved.results.state,
            saved.results.runs.size());
    for (const auto& [name, contents] : saved.results.runs) {
      const AttributeMap attributes = contents->attributes ? *contents->attributes : AttributeMap();
      archive(name, attributes.size());
      for (const auto& [key, value] : attributes) archive(key, value);
      FileIndex::save(*contents, archive);
    }
  };
}

bool ClaimedFile::restore(ArchiveReader& archive, const Segments& segments) {
  ReadSoFar saved{.origin = progress_.origin};
  std::uint32_t number = 0;
  std::uint8_t has_open_line = 0;
  std::size_t runs = 0;
  archive(number, saved.position, saved.chunks, has_open_line, saved.results.state, runs);
  saved.has_open_line = has_open_line != 0;
  const auto is_short = [](const FileSample& sample) { return sample.length <= kMaxChunkBytes; };
  ArchiveReader::require(is_short(saved.position.head) && is_short(saved.position.last_read) &&
                         std::ranges::all_of(saved.chunks, is_short));

  // Checking all that was read takes a small part of the time that parsing it does.
  const File file(setup_.origin.path);
  const auto is_unchanged = [&](const FileSample& chunk) { return chunk.is_still_in(file); };
  const bool is_same = file.stamp() == saved.position.stamp
                           ? file.is_remote() || saved.position.has_same_samples(file)
                           : file.is_remote() || std::ranges::all_of(saved.chunks, is_unchanged);
  if (number != setup_.origin.number || !is_same) return false;

  for (; runs > 0; --runs) {
    std::string name;
    std::size_t count = 0;
    archive(name, count);
    ArchiveReader::require(count <= kMaxAttributes);
    auto attributes = std::make_shared<AttributeMap>();
    for (std::string key; count > 0; --count) {
      std::string value;
      archive(key, value);
      (*attributes)[key] = std::move(value);
    }
    auto contents = std::make_shared<FileContents>(*FileIndex(setup_.origin, archive, segments).contents());
    const FileContents blank = blank_contents(saved.position.stamp);
    contents->precedence = blank.precedence;
    contents->is_snapshot = blank.is_snapshot;
    contents->modified = blank.modified;
    if (!attributes->empty()) contents->attributes = std::move(attributes);
    saved.results.runs[name] = std::move(contents);
  }
  progress_ = std::move(saved);
  return true;
}

}  // namespace runboard::host
