// What the cache has of one log file: an index, which is rewritten as the file grows, and segments, which are not.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "host/ingest/cache.h"
#include "host/ingest/log_file.h"
#include "host/ingest/segment_writer.h"

namespace runboard::host {

// Any thread may call it.
class CachedLog {
 public:
  using OpenLog = std::function<std::unique_ptr<LogFile>()>;

  // `open` makes a reader that has read nothing, for when a segment has lost points.
  CachedLog(Cache& cache, const std::string& key, OpenLog open);

  [[nodiscard]] const std::string& key() const { return paths_.key(); }

  // Returns false, and changes nothing, unless the cache has a sound index that the reader accepts.
  [[nodiscard]] bool restore(LogFile& reader);

  // Moves their points out of memory, if they are enough for a segment or memory is short.
  void spill(std::span<const FileRef> contents, bool will_grow);

  // `write_index` is the reader's saver, as of `contents`. Throws std::runtime_error.
  void save(std::span<const FileRef> contents, const std::function<void(ArchiveWriter&)>& write_index);

  // Whether a segment has been found damaged since this was last asked.
  [[nodiscard]] bool take_news_of_damage();

 private:
  class Rereader;

  // These need the lock.
  void write_segment(const SegmentWriter& writer);
  void drop_lost_segments();

  Cache* cache_;
  CachePaths paths_;
  std::shared_ptr<Rereader> rereader_;

  std::mutex mutex_;
  // Those with a file of their own. Their extents own them.
  std::map<std::uint64_t, std::weak_ptr<const Segment>> segments_;
};

}  // namespace runboard::host
