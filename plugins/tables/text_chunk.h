// A chunk of a text file as UTF-8, with the way back to the file's own offsets.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/reader.h"

namespace runboard::tables {

// Its `bytes` are the text, with no byte order mark. Its `offset` is still the file's.
class TextChunk : public Chunk {
 public:
  // Throws NotALog if the file begins with the mark of UTF-16, and is something else.
  explicit TextChunk(const Chunk& raw);
  TextChunk(const TextChunk&) = delete;
  TextChunk& operator=(const TextChunk&) = delete;
  ~TextChunk() = default;

  // Where the character that begins at this index lies in the file.
  [[nodiscard]] std::uint64_t offset_of(std::size_t index) const;
  // What Reader::parse() returns, once it has dealt with this much of the text.
  [[nodiscard]] std::size_t used_by(std::size_t length) const { return length == 0 ? 0 : offset_of(length) - offset; }
  // In place of Output::keep(), since the next chunk has no mark of its own.
  void keep(const Output& output, std::string_view next_state) const;

 private:
  std::uint64_t text_offset_;
  // These are empty unless the file is UTF-16.
  std::string mark_;
  std::string decoded_;
  std::vector<std::uint32_t> raw_lengths_;  // Of each prefix of the text.
};

}  // namespace runboard::tables
