#include "host/ingest/run_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "host/base/limits.h"
#include "host/base/log.h"
#include "host/base/threads.h"
#include "host/ingest/tensor_location.h"
#include "host/platform/resources.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

// Small slices first, so that every run soon shows something; then larger ones, which cost less.
constexpr std::uint64_t kFirstSliceBytes = 4 * kMiB;
constexpr std::uint64_t kLargestSliceBytes = 64 * kMiB;
// Each slice costs something for each tag, so a file with thousands of them is cut less often.
constexpr std::uint64_t kSliceBytesPerTag = 12 * kKiB;
constexpr std::size_t kMostTagsCounted = 20'000;

// A local file that is smaller costs no more to read than its entry in the cache would.
constexpr std::uint64_t kSmallestCachedBytes = 32 * kKiB;

constexpr std::size_t kMaxDamageWarnings = 3;  // For each file. The page lists more.

}  // namespace

struct RunLoader::FollowedFile {
  explicit FollowedFile(const FileOrigin& origin) : path(origin.path.text()), number(origin.number), reader(origin) {}

  std::string path;
  std::uint32_t number;

  // While it is queued, these belong to its job.
  EventFile reader;
  std::uint64_t bytes_owed = 0;  // To the progress count.
  std::uint64_t damage_told = 0;
  bool awaits_cache = false;
  EventFile::State cached;  // As the cache has it, or was offered it.

  // Under the run's lock.
  FileRef contents;
  FileStamp listed_stamp;
  bool is_queued = false;
  bool changed_while_queued = false;
  bool is_forgotten = false;
  bool missed_cache = false;  // It was being read when the cache came to save it.
};

void RunLoader::update(const std::vector<FoundFile>& found) {
  const std::scoped_lock lock(mutex_);
  auto former = std::exchange(files_, {});
  for (const auto& [name, stamp] : found) {
    auto known = former.extract(name);
    FollowedRef file = known ? std::move(known.mapped()) : follow(name);
    if (!known) file->awaits_cache = is_worth_caching(stamp.size);
    const bool has_changed = std::exchange(file->listed_stamp, stamp) != stamp;
    if (file->is_queued) {
      file->changed_while_queued = file->changed_while_queued || has_changed;
    } else if (file->reader.is_due(stamp)) {
      queue(file, stamp.size);
    }
    files_.emplace(name, std::move(file));
  }
  for (const auto& [name, file] : former) forget(*file);
  has_news_ = has_news_ || !former.empty();
  // A file that was renamed must not be missing while it is read under its new name.
  is_holding_back_ = is_holding_back_ || !former.empty();
  publish();
}

// The number follows from the name, because the tensors in the cache have it.
RunLoader::FollowedRef RunLoader::follow(const std::string& name) {
  auto number = crc32c(name) % TensorLocation::kFileNumbers;
  while (!file_numbers_.insert(number).second && file_numbers_.size() < TensorLocation::kFileNumbers) {
    number = (number + 1) % TensorLocation::kFileNumbers;
  }
  return std::make_shared<FollowedFile>(FileOrigin{.path = directory_ / name, .number = number});
}

bool RunLoader::is_worth_caching(std::uint64_t bytes) const {
  return bytes >= (directory_.remote() != nullptr ? 1 : kSmallestCachedBytes);
}

bool RunLoader::is_resting() {
  const std::scoped_lock lock(mutex_);
  return std::chrono::steady_clock::now() < next_publication_;
}

void RunLoader::remove() {
  const std::scoped_lock lock(mutex_);
  is_removed_ = true;
  for (const auto& [name, file] : files_) forget(*file);
  context_.store->remove(name_);
}

void RunLoader::queue(const FollowedRef& file, std::uint64_t size) {
  file->is_queued = true;
  ++queued_count_;
  file->bytes_owed = size - std::min(size, file->reader.offset());
  context_.status->add_file(file->bytes_owed);
  context_.readers->post([self = shared_from_this(), file] { self->read_slice(file, kFirstSliceBytes); });
}

void RunLoader::forget(FollowedFile& file) {
  file_numbers_.erase(file.number);
  file.is_forgotten = true;
  context_.status->set_file_problem(file.path, "");
}

void RunLoader::publish() {
  const auto began = std::chrono::steady_clock::now();
  if (queued_count_ != 0 && (is_holding_back_ || began < next_publication_)) return;
  is_holding_back_ = false;
  if (is_removed_ || !std::exchange(has_news_, false)) return;
  std::vector<FileRef> contents;
  for (const auto& [name, file] : files_) {
    if (file->contents) contents.push_back(file->contents);
  }
  published_ = context_.store->publish(assemble_run(name_, directory_.text(), contents, published_.get()));
  // Assembling a run of many files and tags takes at most a tenth of the time.
  const auto now = std::chrono::steady_clock::now();
  next_publication_ = now + 10 * (now - began);
}

EventFile::Reading RunLoader::read_on(FollowedFile& file, std::uint64_t budget, std::uint64_t memory_left) {
  const auto restore = [&](ArchiveReader& archive) { return file.reader.restore(archive); };
  if (std::exchange(file.awaits_cache, false) && context_.cache->load(file.path, restore)) {
    file.cached = file.reader.state();
  }
  const auto helpers = budget > kFirstSliceBytes ? context_.readers->spare_threads_per_job() : 0;
  budget = std::min(budget, std::max(memory_left / (helpers + 1), kMiB));
  return with_real_size([&] { return file.reader.read(budget, helpers); });
}

void RunLoader::read_slice(const FollowedRef& file, std::uint64_t budget) {
  if (context_.stop.stop_requested()) {
    const std::scoped_lock lock(mutex_);
    file->is_queued = false;
    return offer_to_cache(file);
  }
  EventFile::Reading reading{.is_at_end = true, .contents = nullptr};
  std::string problem;
  try {
    if (const auto memory = MemoryUse::now(); memory.left_for_logs() == 0) {
      problem =
          fmt::format("The file {} is not read to its end: runboard is near {}.", file->path, memory.limit_in_words());
    } else {
      reading = read_on(*file, budget, memory.left_for_logs());
    }
  } catch (const std::system_error& error) {
    const bool has_vanished = error.code() == std::errc::no_such_file_or_directory;
    if (!has_vanished && !context_.stop.stop_requested()) {
      problem = fmt::format("The file {} cannot be read: {}.", file->path, reason_of(error));
    }
  } catch (...) {
    problem =
        fmt::format("The file {} cannot be loaded: {}.", file->path, with_memory_limit(current_exception_message()));
  }

  auto& contents = reading.contents;
  for (; contents && file->damage_told < std::min(contents->damage.size(), kMaxDamageWarnings); ++file->damage_told) {
    const auto& stretch = contents->damage[file->damage_told];
    log_warning(fmt::format("skipped {} bytes at offset {} of {}: {}", stretch.length, stretch.offset, stretch.file,
                            stretch.reason));
  }

  const std::scoped_lock lock(mutex_);
  if (!file->is_forgotten) context_.status->set_file_problem(file->path, problem);
  if (contents) {
    file->contents = std::move(contents);
    has_news_ = true;
  }
  if (reading.is_at_end || file->is_forgotten) return finish(file);

  publish();
  const auto left = file->listed_stamp.size - std::min(file->listed_stamp.size, file->reader.offset());
  const auto done = file->bytes_owed - std::min(left, file->bytes_owed);
  file->bytes_owed -= done;
  context_.status->advance(done);
  const auto tags = file->contents ? std::min(file->contents->tracks.size(), kMostTagsCounted) : 0;
  const auto next = std::max(std::min(2 * budget, kLargestSliceBytes), tags * kSliceBytesPerTag);
  context_.readers->post([self = shared_from_this(), file, next] { self->read_slice(file, next); });
}

void RunLoader::offer_to_cache(const FollowedRef& file) {
  const EventFile::State now = file->reader.state();
  const bool is_cached = std::exchange(file->cached, now) == now && !file->missed_cache;
  file->missed_cache = false;
  if (is_cached || !is_worth_caching(now.offset)) return;
  context_.cache->offer(file->path, [self = shared_from_this(), file]() -> Cache::Saver {
    const std::scoped_lock lock(self->mutex_);
    if (file->is_queued) file->missed_cache = true;
    return file->is_queued || file->is_forgotten ? nullptr : file->reader.saver();
  });
}

void RunLoader::finish(const FollowedRef& file) {
  file->is_queued = false;
  --queued_count_;
  publish();
  offer_to_cache(file);

  const auto bytes_owed = file->bytes_owed;
  if (std::exchange(file->changed_while_queued, false) && !file->is_forgotten) queue(file, file->listed_stamp.size);
  context_.status->finish_file(bytes_owed);
}

}  // namespace runboard::host
