#include "host/ingest/run_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "host/base/limits.h"
#include "host/base/log.h"
#include "host/base/threads.h"
#include "host/ingest/cached_log.h"
#include "host/ingest/claimed_file.h"
#include "host/ingest/event_file.h"
#include "host/ingest/tensor_location.h"
#include "host/platform/resources.h"
#include "host/store/overflow.h"
#include "runboard/detail/names.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

// Small slices first, so that every run soon shows something; then larger ones, which cost less.
constexpr std::uint64_t kFirstSliceBytes = 4 * kMiB;
constexpr std::uint64_t kLargestSliceBytes = 64 * kMiB;
// Each slice costs something for each tag, so a file with thousands of them is cut less often.
constexpr std::uint64_t kSliceBytesPerTag = 32 * kKiB;
constexpr std::size_t kMostTagsCounted = 20'000;

// A local file that is smaller costs no more to read than its entry in the cache would.
constexpr std::uint64_t kSmallestCachedBytes = 32 * kKiB;

constexpr std::size_t kMaxDamageWarnings = 3;  // For each file. The page lists more.

Depth depth_of(const std::string& name) {
  return name.find('/') == std::string::npos ? Depth::kOwnFolder : Depth::kBelow;
}

// Files that only may be logs, and settings without a job, make no run.
bool makes_run(const FileContents& file) {
  return file.precedence == 0 || !file.tracks.empty() || file.damage_count != 0 ||
         !file.attribute(RUNBOARD_LABEL).empty();
}

}  // namespace

struct RunLoader::FollowedFile {
  [[nodiscard]] bool is_read_as(const FoundLog& log) const {
    return log.reader == found.reader && log.claim.precedence == found.claim.precedence;
  }

  FoundLog found;  // As it first was.
  std::string path;
  std::uint32_t number = 0;
  std::unique_ptr<CachedLog> cache;  // Null without one.

  // While it is queued, these belong to its job.
  std::unique_ptr<LogFile> reader;
  std::uint64_t bytes_owed = 0;  // To the progress count.
  std::uint64_t damage_told = 0;
  bool awaits_cache = false;
  LogFile::State cached;  // As the cache has it, or was offered it.

  // Under the run's lock.
  FileRef contents;
  LogFile::InnerRuns inner_runs;
  FileStamp listed_stamp;
  bool is_queued = false;
  bool changed_while_queued = false;
  bool is_forgotten = false;
  bool missed_cache = false;  // It was being read when the cache came to save it.
};

bool RunLoader::update(const std::vector<FoundLog>& found, Depth depth) {
  const std::scoped_lock lock(mutex_);
  std::map<std::string_view, const FoundLog*> by_name;
  for (const FoundLog& log : found) by_name.emplace(log.name, &log);
  const auto gone = std::erase_if(files_, [&](const auto& entry) {
    const auto& [name, file] = entry;
    const auto now = by_name.find(name);
    const bool stays = depth_of(name) != depth || (now != by_name.end() && file->is_read_as(*now->second));
    if (!stays) forget(*file);
    return !stays;
  });
  bool has_changed = false;
  for (const FoundLog& log : found) {
    FollowedRef& file = files_[log.name];
    if (!file) file = follow(log);
    has_changed |= note_stamp(file, log.stamp);
  }
  has_news_ = has_news_ || gone != 0;
  // A file that was renamed must not be missing while it is read under its new name.
  is_holding_back_ = is_holding_back_ || gone != 0;
  publish();
  return has_changed;
}

void RunLoader::refresh_below(const std::set<std::string>& folders) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [name, file] : files_) {
    const Path path(file->path);
    if (depth_of(name) == Depth::kOwnFolder || !folders.contains(path.parent().text())) continue;
    if (const auto stamp = path.stamp()) note_stamp(file, *stamp);
  }
}

bool RunLoader::note_stamp(const FollowedRef& file, const FileStamp& stamp) {
  const FileStamp before = std::exchange(file->listed_stamp, stamp);
  const bool has_changed = before != stamp;
  if (has_changed && before != FileStamp()) has_grown_ = true;
  if (file->is_queued) {
    file->changed_while_queued = file->changed_while_queued || has_changed;
  } else if (file->reader->is_due(stamp)) {
    queue(file, stamp.size);
  } else if (file->cache) {
    const bool is_damaged = file->cache->take_news_of_damage();
    if (is_damaged) {
      file->missed_cache = true;
      offer_to_cache(file);
    }
  }
  return has_changed;
}

RunLoader::FollowedRef RunLoader::follow(const FoundLog& log) {
  auto file = std::make_shared<FollowedFile>();
  // Tensors in the cache refer to their file by this number, so it must be the same at every start. The folder's name
  // is part of it because a job may join files of several folders.
  file->number = crc32c(directory_.name() + log.name) % TensorLocation::kFileNumbers;
  while (file_numbers_.contains(file->number) && file_numbers_.size() < TensorLocation::kFileNumbers) {
    file->number = (file->number + 1) % TensorLocation::kFileNumbers;
  }
  file_numbers_.insert(file->number);
  FileOrigin origin{.path = directory_ / log.name, .number = file->number};
  file->found = log;
  file->path = origin.path.text();
  CachedLog::OpenLog open = [origin] { return std::make_unique<EventFile>(origin); };
  if (log.reader != nullptr) {
    origin.reader = log.reader->table;
    ClaimedFile::Setup setup{
        .origin = origin, .claim = log.claim, .homes = {directory_.text()}, .is_read_once = context_.is_read_once};
    for (const LogRoot& root : context_.roots) setup.homes.push_back(root.path);
    open = [setup] { return std::make_unique<ClaimedFile>(setup); };
  }
  file->reader = open();
  if (!context_.cache->is_on()) return file;
  const auto key = log.reader != nullptr ? file->path + '\n' + log.reader->identity : file->path;
  file->cache = std::make_unique<CachedLog>(*context_.cache, key, std::move(open));
  file->awaits_cache = is_worth_caching(log.stamp.size);
  return file;
}

bool RunLoader::is_worth_caching(std::uint64_t bytes) const {
  return bytes >= (directory_.remote() != nullptr ? 1 : kSmallestCachedBytes);
}

bool RunLoader::has_runs() {
  const std::scoped_lock lock(mutex_);
  return !published_.empty();
}

bool RunLoader::is_backing_off() {
  const std::scoped_lock lock(mutex_);
  return std::chrono::steady_clock::now() < next_publication_;
}

void RunLoader::remove() {
  const std::scoped_lock lock(mutex_);
  is_removed_ = true;
  for (const auto& [name, file] : files_) forget(*file);
  for (const auto& [name, run] : published_) context_.store->remove(name);
}

void RunLoader::queue(const FollowedRef& file, std::uint64_t size) {
  file->is_queued = true;
  ++queued_count_;
  file->bytes_owed = size - std::min(size, file->reader->state().offset);
  context_.status->add_file(file->bytes_owed);
  context_.readers->post([self = shared_from_this(), file] { self->read_slice(file, kFirstSliceBytes); });
}

void RunLoader::forget(FollowedFile& file) {
  file_numbers_.erase(file.number);
  file.is_forgotten = true;
  context_.status->set_file_problem(file.path, "");
}

std::map<std::string, std::vector<FileRef>> RunLoader::files_by_run() const {
  const auto below = [this](const std::string& name) {
    return (name_ == "." ? "" : name_ + '/') + detail::as_name(name);
  };
  const auto stands_alone = [](const auto& entry) {
    const FollowedFile& file = *entry.second;
    return file.found.claim.stands_alone != 0 && file.contents && makes_run(*file.contents);
  };
  const bool keeps_them_apart = std::ranges::count_if(files_, stands_alone) > 1;
  std::map<std::string, std::vector<FileRef>> runs;
  for (const auto& entry : files_) {
    const auto& [name, file] = entry;
    for (const auto& [inner, contents] : file->inner_runs) runs[below(name) + '/' + inner].push_back(contents);
    if (!file->contents || !(makes_run(*file->contents) || file->contents->attributes)) continue;
    runs[keeps_them_apart && stands_alone(entry) ? below(name) : name_].push_back(file->contents);
  }
  std::erase_if(runs, [](const auto& run) {
    return std::ranges::none_of(run.second, [](const FileRef& file) { return makes_run(*file); }) ||
           std::ranges::any_of(run.second,
                               [](const FileRef& file) { return !file->attribute(RUNBOARD_DELETED).empty(); });
  });
  return runs;
}

void RunLoader::publish() {
  const auto began = std::chrono::steady_clock::now();
  if (queued_count_ != 0 && (is_holding_back_ || began < next_publication_)) return;
  is_holding_back_ = false;
  if (is_removed_ || !has_news_) return;
  has_news_ = false;
  auto former = std::exchange(published_, {});
  for (const auto& [name, files] : files_by_run()) {
    const auto known = former.extract(name);
    RunRef run = known ? known.mapped() : nullptr;
    if (!run || run->files != files) {
      RunDraft draft = assemble_run(name, directory_.text(), files, run.get());
      draft.run.is_alias = is_alias_;
      run = context_.store->publish(std::move(draft));
    }
    published_.emplace(name, std::move(run));
  }
  for (const auto& [name, run] : former) context_.store->remove(name);
  // Assembling a run of many files and tags takes at most a tenth of the time.
  const auto now = std::chrono::steady_clock::now();
  next_publication_ = now + 10 * (now - began);
}

LogFile::Reading RunLoader::read_on(FollowedFile& file, std::uint64_t budget, std::uint64_t memory_left) const {
  if (file.awaits_cache) {
    file.awaits_cache = false;
    const bool is_restored = file.cache->restore(*file.reader);
    if (is_restored) file.cached = file.reader->state();
  }
  const auto offset_before = file.reader->state().offset;
  const auto helpers = budget > kFirstSliceBytes ? context_.readers->spare_threads_per_job() : 0;
  budget = std::min(budget, std::max(memory_left / (helpers + 1), kMiB));
  auto reading = with_real_size([&] { return file.reader->read(budget, helpers); });
  // Spilling looks at every extent of the file, which is too costly after each small append. So it happens between the
  // slices of a long read. The last slice is saved once all files are loaded, or at once if memory is short.
  const auto bytes_read = file.reader->state().offset - std::min(offset_before, file.reader->state().offset);
  const bool is_due = overflow::is_due() ? bytes_read >= kSmallestCachedBytes : bytes_read > 0 && !reading.is_at_end;
  if (file.cache && is_due) file.cache->spill(reading.all_contents(), !reading.is_at_end);
  return reading;
}

void RunLoader::read_slice(const FollowedRef& file, std::uint64_t budget) {
  if (context_.stop.stop_requested()) {
    const std::scoped_lock lock(mutex_);
    file->is_queued = false;
    return offer_to_cache(file);
  }
  LogFile::Reading reading{.is_at_end = true, .contents = nullptr};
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

  // A file that is claimed only by its extension may be no log at all, so failing to read it must not fail a command.
  const bool is_skipped = !reading.skipped.empty() || file->found.claim.stands_alone != 0;
  if (!reading.skipped.empty()) problem = fmt::format("The file {} is passed over: {}.", file->path, reading.skipped);

  auto& contents = reading.contents;
  for (; contents && file->damage_told < std::min(contents->damage.size(), kMaxDamageWarnings); ++file->damage_told) {
    const auto& stretch = contents->damage[file->damage_told];
    log_warning(fmt::format("skipped {} bytes at offset {} of {}: {}", stretch.length, stretch.offset, stretch.file,
                            stretch.reason));
  }

  const std::scoped_lock lock(mutex_);
  if (!file->is_forgotten)
    context_.status->set_file_problem(file->path, problem,
                                      is_skipped ? Problem::Cause::kSkipped : Problem::Cause::kUnreadable);
  if (contents) {
    file->contents = std::move(contents);
    file->inner_runs = std::move(reading.inner_runs);
    has_news_ = true;
  }
  if (reading.is_at_end || file->is_forgotten) return finish(file);

  publish();
  const auto left = file->listed_stamp.size - std::min(file->listed_stamp.size, file->reader->state().offset);
  const auto done = file->bytes_owed - std::min(left, file->bytes_owed);
  file->bytes_owed -= done;
  context_.status->advance(done);
  const auto tags = file->contents ? std::min(file->contents->tracks.size(), kMostTagsCounted) : 0;
  const auto next = std::max(std::min(2 * budget, kLargestSliceBytes), tags * kSliceBytesPerTag);
  context_.readers->post([self = shared_from_this(), file, next] { self->read_slice(file, next); });
}

void RunLoader::offer_to_cache(const FollowedRef& file) {
  const LogFile::State now = file->reader->state();
  const bool is_cached = file->cached == now && !file->missed_cache;
  file->cached = now;
  file->missed_cache = false;
  if (is_cached || !file->cache || !is_worth_caching(now.offset)) return;
  context_.cache->offer(file->cache->key(), [self = shared_from_this(), file] {
    std::unique_lock lock(self->mutex_);
    if (file->is_queued) file->missed_cache = true;
    if (file->is_queued || file->is_forgotten) return false;
    const auto saver = file->reader->saver();
    const LogFile::Reading known{.is_at_end = true, .contents = file->contents, .inner_runs = file->inner_runs};
    lock.unlock();
    file->cache->save(known.all_contents(), saver);
    return true;
  });
}

void RunLoader::finish(const FollowedRef& file) {
  file->is_queued = false;
  --queued_count_;
  publish();
  offer_to_cache(file);

  const auto bytes_owed = file->bytes_owed;
  const bool has_changed = std::exchange(file->changed_while_queued, false);
  if (has_changed && !file->is_forgotten) queue(file, file->listed_stamp.size);
  context_.status->finish_file(bytes_owed);
}

}  // namespace runboard::host
