#include "formats/wire_file.h"

#include <algorithm>

namespace runboard::profile {

std::optional<FieldInFile> WireFile::take_field(Stretch& message) {
  if (message.size == 0) return std::nullopt;
  using Type = protozero::pbf_wire_type;
  const auto head =
      bytes(message.offset, std::min<std::uint64_t>(message.size, std::size_t{2} * protozero::max_varint_length));
  const bool reaches_the_end = message.offset + message.size == size_;
  const char* at = head.data();
  const char* end = at + head.size();
  FieldInFile field;
  std::uint64_t length = 0;
  try {
    const auto key = protozero::decode_varint(&at, end);
    const auto type = static_cast<Type>(key & 7U);
    field.number = static_cast<std::uint32_t>(key >> 3U);
    if (type == Type::varint) field.bits = protozero::decode_varint(&at, end);
    if (type == Type::length_delimited) length = protozero::decode_varint(&at, end);
    if (type == Type::fixed64 || type == Type::fixed32) length = type == Type::fixed64 ? 8 : 4;
    if (field.number == 0 || (type > Type::length_delimited && type != Type::fixed32))
      throw protozero::invalid_tag_exception();
  } catch (const protozero::exception&) {
    note_damage(message.offset, reaches_the_end && at == end);
    return std::nullopt;
  }
  const auto head_size = static_cast<std::uint64_t>(at - head.data());
  const auto room = message.size - head_size;
  field.content = {.offset = message.offset + head_size, .size = std::min(length, room), .is_cut = length > room};
  if (field.content.is_cut) note_damage(message.offset, reaches_the_end);
  message = {.offset = field.content.offset + field.content.size, .size = room - field.content.size};
  return field;
}

// Each enclosing message sees the same cut, and some are walked twice.
void WireFile::note_damage(std::uint64_t offset, bool reaches_the_end) {
  const auto place = reaches_the_end ? size_ : offset;
  const auto former_last_damage = std::exchange(last_damage_, place);
  if (former_last_damage == place) return;
  builder_->add_damage(place, reaches_the_end ? "the file is cut off" : "a protobuf message is garbled");
}

std::string_view WireFile::bytes(std::uint64_t offset, std::uint64_t size) {
  if (offset < window_offset_ || offset + size > window_offset_ + window_.size()) {
    constexpr std::uint64_t kReadAhead = std::uint64_t{64} * 1024;
    window_offset_ = offset;
    window_ = file_->read(offset, size + kReadAhead);
    walked_ += window_.size();
    builder_->report(walked_, [this] { return std::pair(walked_, passes_ * size_); });
  }
  return std::string_view(window_).substr(offset - window_offset_, size);
}

}  // namespace runboard::profile
