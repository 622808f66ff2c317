// A file of the cache that holds extents. It is written once, but nothing in it is trusted: anything may happen to it.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "host/platform/mapped_file.h"
#include "host/store/block.h"
#include "host/store/metadata.h"

namespace runboard::host {

// Reads a log file again, for an extent whose segment has lost it. Any thread may call it.
class LogRereader {
 public:
  LogRereader() = default;
  LogRereader(const LogRereader&) = delete;
  LogRereader& operator=(const LogRereader&) = delete;
  virtual ~LogRereader() = default;

  // The entries that the file now has at that place, in each of its runs that has the tag.
  [[nodiscard]] virtual std::vector<std::vector<Entry>> entries(const Metadata& tag, std::uint64_t position,
                                                                std::uint64_t count) = 0;
};

struct Segment {
  Segment(const Descriptor& opened, std::uint64_t size, std::string path) : file(opened, size, std::move(path)) {}

  MappedFile file;
  std::uint64_t id = 0;                     // By which the cache's index names it. 0 if the next start cannot find it.
  std::shared_ptr<LogRereader> rereader{};  // May be null.
  Descriptor kept_open{};                   // Only if the file has no name.
  mutable std::atomic<bool> is_damaged = false;
};

using SegmentRef = std::shared_ptr<const Segment>;
using Segments = std::map<std::uint64_t, SegmentRef>;  // By id.

}  // namespace runboard::host
