#include "text_chunk.h"

#include "runboard/detail/decoded_text.h"

namespace runboard::tables {
namespace {

constexpr std::size_t kUtf16MarkBytes = 2;

// A character's first byte counts for all of it. One of four bytes takes a pair of surrogates.
std::uint32_t bytes_in_utf16(unsigned char utf8_byte) {
  if (utf8_byte >= 0xF0) return 4;
  return (utf8_byte & 0xC0U) == 0x80 ? 0 : 2;
}

}  // namespace

TextChunk::TextChunk(const Chunk& raw) : Chunk(raw), text_offset_(raw.offset) {
  std::string_view& marked = offset == 0 ? bytes : state;
  if (detail::has_utf16_mark(marked)) {
    mark_ = marked.substr(0, kUtf16MarkBytes);
    marked.remove_prefix(kUtf16MarkBytes);
  } else if (offset == 0) {
    bytes = detail::without_byte_order_mark(bytes);
  }
  text_offset_ += raw.bytes.size() - bytes.size();
  if (mark_.empty()) return;

  try {
    decoded_ = detail::decoded_text(mark_ + std::string(bytes));
  } catch (const std::runtime_error& fault) {
    if (offset == 0) throw NotALog(fault.what());
    throw;
  }
  bytes = decoded_;
  raw_lengths_.push_back(0);
  for (const char byte : bytes)
    raw_lengths_.push_back(raw_lengths_.back() + bytes_in_utf16(static_cast<unsigned char>(byte)));
}

std::uint64_t TextChunk::offset_of(std::size_t index) const {
  return text_offset_ + (mark_.empty() ? index : raw_lengths_.at(index));
}

void TextChunk::keep(const Output& output, std::string_view next_state) const {
  output.keep(mark_ + std::string(next_state));
}

}  // namespace runboard::tables
