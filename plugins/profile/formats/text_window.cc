#include "formats/text_window.h"

#include <algorithm>
#include <new>

#include "formats/bounds.h"

namespace runboard::profile {
namespace {

constexpr std::size_t kCompressedReadBytes = std::size_t{64} * 1024;
constexpr std::size_t kPadding = 32;  // RapidJSON reads whole vectors.
constexpr int kGzipWindowBits = 16 + MAX_WBITS;

Bytef* as_zlib_bytes(char* bytes) { return reinterpret_cast<Bytef*>(bytes); }  // NOLINT(*-reinterpret-cast)

}  // namespace

TextWindow::TextWindow(const File& file, std::size_t read_ahead)
    : file_(&file), read_ahead_(read_ahead), is_gzipped_(file.read(0, 2) == "\x1f\x8b") {
  if (is_gzipped_ && inflateInit2(&stream_, kGzipWindowBits) != Z_OK) throw std::bad_alloc();
}

TextWindow::~TextWindow() {
  if (is_gzipped_) inflateEnd(&stream_);
}

void TextWindow::fill(std::size_t size) {
  const auto kept = end_ - start_;
  std::char_traits<char>::move(buffer_.data(), buffer_.data() + start_, kept);
  const auto wanted = size + read_ahead_;
  buffer_.resize(std::max(buffer_.size(), wanted + kPadding));
  start_ = 0;
  end_ = kept + produce(std::span(buffer_).first(wanted).subspan(kept));
  has_ended_ = end_ < wanted;
  buffer_[end_] = '\0';
}

std::size_t TextWindow::produce(std::span<char> into) {
  if (is_gzipped_) return inflate_into(into);
  const auto count = file_->read(read_, into);
  read_ += count;
  return count;
}

std::size_t TextWindow::inflate_into(std::span<char> into) {
  stream_.next_out = as_zlib_bytes(into.data());
  stream_.avail_out = static_cast<uInt>(into.size());
  while (stream_.avail_out != 0 && !fault_) {
    if (stream_.avail_in == 0) {
      compressed_ = file_->read(read_, kCompressedReadBytes);
      read_ += compressed_.size();
      stream_.next_in = as_zlib_bytes(compressed_.data());
      stream_.avail_in = static_cast<uInt>(compressed_.size());
    }
    // Another member may follow, or padding.
    if (is_between_members_ && (stream_.avail_in == 0 || *stream_.next_in == 0)) break;
    const bool was_between_members = std::exchange(is_between_members_, false);
    if (was_between_members) inflateReset(&stream_);
    const auto room = stream_.avail_out;
    const int status = inflate(&stream_, Z_NO_FLUSH);
    inflated_ += room - stream_.avail_out;
    is_between_members_ = status == Z_STREAM_END;
    if (status == Z_BUF_ERROR) {
      fault_ = "the file is cut off";
    } else if (status != Z_OK && status != Z_STREAM_END) {
      fault_ = "its compression is damaged near byte " + std::to_string(read_ - stream_.avail_in) + " of the file";
    } else if (inflated_ > kFreelyInflatedBytes && inflated_ > kMaxInflation * read_) {
      fault_ =
          "it inflates more than " + std::to_string(kMaxInflation) + " times, which is the limit; gunzip it to open it";
    }
  }
  return into.size() - stream_.avail_out;
}

}  // namespace runboard::profile
