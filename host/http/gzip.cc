#include "host/http/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>

#include "host/base/limits.h"

namespace runboard::host {
namespace {

constexpr int kWindowBitsWithGzipHeader = 15 + 16;
constexpr int kMemoryLevel = 8;
constexpr std::size_t kLargestThoroughBytes = 192 * kKiB;
constexpr std::size_t kStepBytes = 64 * kKiB;  // zlib counts in 32 bits.

void release(z_stream* stream) {
  ::deflateEnd(stream);
  std::default_delete<z_stream>()(stream);
}

}  // namespace

Gzip::Gzip(std::size_t expected_bytes) : stream_(std::make_unique<z_stream>().release(), release) {
  const int level = expected_bytes > kLargestThoroughBytes ? Z_BEST_SPEED : Z_DEFAULT_COMPRESSION;
  if (deflateInit2(stream_.get(), level, Z_DEFLATED, kWindowBitsWithGzipHeader, kMemoryLevel, Z_DEFAULT_STRATEGY) !=
      Z_OK) {
    throw std::bad_alloc();
  }
}

std::string Gzip::compress(std::string_view bytes) { return deflate(bytes, Z_NO_FLUSH); }
std::string Gzip::finish(std::string_view last_bytes) { return deflate(last_bytes, Z_FINISH); }

std::string Gzip::deflate(std::string_view bytes, int flush) {
  std::string packed;
  for (bool has_more = true; has_more;) {
    const auto step = std::min(bytes.size(), kStepBytes);
    packed.resize(packed.size() + kStepBytes);
    // NOLINTBEGIN(cppcoreguidelines-pro-type-reinterpret-cast): zlib's bytes are unsigned.
    stream_->next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_->next_out = reinterpret_cast<Bytef*>(&packed[packed.size() - kStepBytes]);
    // NOLINTEND(cppcoreguidelines-pro-type-reinterpret-cast)
    stream_->avail_in = static_cast<uInt>(step);
    stream_->avail_out = kStepBytes;
    ::deflate(stream_.get(), step == bytes.size() ? flush : Z_NO_FLUSH);
    bytes.remove_prefix(step - stream_->avail_in);
    packed.resize(packed.size() - stream_->avail_out);
    has_more = !bytes.empty() || stream_->avail_out == 0;
  }
  return packed;
}

}  // namespace runboard::host
