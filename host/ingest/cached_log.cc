#include "host/ingest/cached_log.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <atomic>
#include <random>
#include <set>
#include <system_error>
#include <utility>

#include "host/base/limits.h"
#include "host/base/log.h"
#include "host/store/overflow.h"
#include "runboard/file_error.h"

namespace runboard::host {
namespace {

// Fewer points lie in the index's own file, which spares a sweep of small logs half of its files.
constexpr std::uint64_t kLeastSegmentBytes = kMiB;
constexpr std::uint64_t kLeastBytesUnderPressure = 16 * kKiB;
constexpr std::uint64_t kRereadSliceBytes = 64 * kMiB;

std::uint64_t new_segment_id() {
  thread_local std::mt19937_64 random(std::random_device{}() ^ (std::uint64_t{std::random_device{}()} << 32U));
  return random() | 1U;
}

}  // namespace

class CachedLog::Rereader final : public LogRereader {
 public:
  Rereader(CachePaths paths, OpenLog open) : paths_(std::move(paths)), open_(std::move(open)) {}

  [[nodiscard]] bool take_news_of_damage() { return has_met_damage_.exchange(false); }
  // What it has read may lack the points of a new segment.
  void note_new_segment() { is_outdated_ = true; }

  void forget_log() {
    const std::scoped_lock lock(mutex_);
    is_outdated_ = true;
    files_.clear();
  }

  std::vector<std::vector<Entry>> entries(const Metadata& tag, std::uint64_t position, std::uint64_t count) override {
    const std::scoped_lock lock(mutex_);
    const bool was_outdated = is_outdated_.exchange(false);
    if (was_outdated) read_or_stay_outdated();
    std::vector<std::vector<Entry>> found;
    for (const FileRef& file : files_) {
      const Track* track = file->find(tag);
      if (track == nullptr || track->entries.size() < position + count) continue;
      track->entries.slice(position, position + count).for_each([&part = found.emplace_back()](const Entry& entry) {
        part.push_back(entry);
        return true;
      });
    }
    return found;
  }

 private:
  [[nodiscard]] std::string log_path() const { return std::string(split(paths_.key(), '\n').front()); }

  void read_or_stay_outdated() {
    try {
      read();
    } catch (const std::system_error& error) {
      is_outdated_ = true;
      throw FileError(static_cast<std::errc>(error.code().value()), log_path(),
                      reason_of(error) + ", and the cache has lost some points of it");
    } catch (...) {
      is_outdated_ = true;
      throw;
    }
  }

  void read() {
    has_met_damage_ = true;
    files_.clear();
    ::unlink(paths_.index().c_str());
    const auto reader = open_();
    for (bool is_at_end = false; !is_at_end;) {
      const auto reading = with_real_size([&] { return reader->read(kRereadSliceBytes, 0); });
      if (reading.contents) files_ = reading.all_contents();
      is_at_end = reading.is_at_end;
    }
    log_note(fmt::format("part of the cache was damaged, so {} was read again", log_path()));
  }

  CachePaths paths_;
  OpenLog open_;
  std::atomic<bool> has_met_damage_ = false;
  std::atomic<bool> is_outdated_ = true;
  std::mutex mutex_;
  std::vector<FileRef> files_;
};

CachedLog::CachedLog(Cache& cache, const std::string& key, OpenLog open)
    : cache_(&cache), paths_(cache.paths_of(key)), rereader_(std::make_shared<Rereader>(paths_, std::move(open))) {}

bool CachedLog::take_news_of_damage() { return rereader_->take_news_of_damage(); }

void CachedLog::write_segment(const SegmentWriter& writer) {
  const auto id = new_segment_id();
  CacheDraft draft = cache_->draft(paths_.segment(id));
  segments_[id] = writer.move_to(draft, id, rereader_);
  rereader_->note_new_segment();
  draft.finish();
}

bool CachedLog::restore(LogFile& reader) {
  const std::scoped_lock lock(mutex_);
  Segments segments;
  const auto map = [&](const CacheFile& file, std::uint64_t id) {
    auto segment = std::make_shared<Segment>(file.file, file.size, file.path);
    segment->id = id;
    segment->rereader = rereader_;
    segments[id] = std::move(segment);
  };
  try {
    const CacheFile index(paths_.index());
    return index.read_index(paths_.key(), [&](ArchiveReader& archive) {
      std::uint64_t own_id = 0;
      std::vector<std::uint64_t> ids;
      archive(own_id, ids);
      for (const auto id : ids) {
        map(CacheFile(paths_.segment(id)), id);
        segments_[id] = segments[id];
      }
      if (own_id != 0) map(index, own_id);
      return reader.restore(archive, segments);
    });
  } catch (const std::runtime_error&) {
    return false;
  }
}

void CachedLog::spill(std::span<const FileRef> contents, bool will_grow) {
  const std::scoped_lock lock(mutex_);
  SegmentWriter writer(contents, [](const SegmentRef& segment) { return segment->id != 0; });
  if (will_grow) writer.leave_tails();
  if (writer.byte_count() < (overflow::is_due() ? kLeastBytesUnderPressure : kLeastSegmentBytes)) return;
  cache_->attempt([&] { write_segment(writer); });
}

// Those that nothing needs any more are deleted. So are those that the next start could not use.
void CachedLog::drop_lost_segments() {
  std::erase_if(segments_, [this](const auto& each) {
    const auto path = paths_.segment(each.first);
    const SegmentRef segment = each.second.lock();
    struct stat status{};
    const bool is_sound = segment && !segment->is_damaged && ::stat(path.c_str(), &status) == 0 &&
                          std::cmp_equal(status.st_size, segment->file.size());
    if (!is_sound) ::unlink(path.c_str());
    return !is_sound;
  });
}

void CachedLog::save(std::span<const FileRef> contents, const std::function<void(ArchiveWriter&)>& write_index) {
  const std::scoped_lock lock(mutex_);
  const SegmentWriter everything(contents, [](const SegmentRef& /*segment*/) { return false; });
  if (everything.byte_count() > cache_->max_bytes()) return rereader_->forget_log();
  drop_lost_segments();
  std::set<std::uint64_t> ids;
  const auto may_stay = [&](const SegmentRef& segment) {
    if (segments_.contains(segment->id)) ids.insert(segment->id);
    return ids.contains(segment->id);
  };
  // A file that is not mapped is found by its name, which the next index would take from it.
  const bool may_lie_in_index = MappedFile::may_map();
  SegmentWriter sealed(contents, may_stay);
  if (may_lie_in_index) sealed.leave_tails();
  if (sealed.byte_count() >= (may_lie_in_index ? kLeastSegmentBytes : 1)) write_segment(sealed);

  const SegmentWriter rest(contents, may_stay);
  const auto own_id = rest.byte_count() > 0 ? new_segment_id() : 0;
  CacheDraft draft = cache_->draft(paths_.index());
  if (own_id != 0) rest.move_to(draft, own_id, rereader_);
  draft.finish_with(paths_.key(), [&](ArchiveWriter& archive) {
    archive(own_id, std::vector(ids.begin(), ids.end()));
    write_index(archive);
  });
  rereader_->forget_log();
}

}  // namespace runboard::host
