// Moves the extents of one log file into a segment.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "host/ingest/cache_folder.h"
#include "host/store/file_contents.h"

namespace runboard::host {

class SegmentWriter {
 public:
  // Takes the extents of the files, but for those in a segment that `may_stay` accepts.
  SegmentWriter(std::span<const FileRef> files, const std::function<bool(const SegmentRef&)>& may_stay);

  // Leaves out the last, partly filled block of each track, which more entries will replace.
  void leave_tails();
  [[nodiscard]] std::uint64_t byte_count() const;

  // Writes them at the draft's beginning. From then on they are read from the segment that it returns, whether or not
  // the draft is finished. Throws std::runtime_error, and then has moved nothing.
  SegmentRef move_to(CacheDraft& draft, std::uint64_t id, std::shared_ptr<LogRereader> rereader) const;

 private:
  struct Mover {
    const Extent* extent;
    const Track* track;
    std::uint64_t position;
  };

  std::vector<Mover> movers_;
};

}  // namespace runboard::host
