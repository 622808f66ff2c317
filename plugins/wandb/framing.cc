#include "framing.h"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "runboard/detail/crc32c.h"

namespace runboard::wandb {
namespace {

constexpr std::size_t kBlockBytes = 32'768;
constexpr std::size_t kChunkHeaderBytes = 7;  // A checksum of four bytes, a length of two, and the type.
constexpr char kWhole = 1, kFirst = 2, kLast = 4;

bool is_sound(std::string_view chunk) {
  const auto checked = chunk.substr(kChunkHeaderBytes - 1);
  return checked.front() >= kWhole && checked.front() <= kLast &&
         crc32_z(0, std::bit_cast<const Bytef*>(checked.data()), checked.size()) ==
             load_unaligned<std::uint32_t>(chunk.data());
}

bool is_padding(std::string_view bytes) { return bytes.find_first_not_of('\0') == std::string_view::npos; }
bool begins_record(char type) { return type == kWhole || type == kFirst; }
bool ends_record(char type) { return type == kWhole || type == kLast; }

}  // namespace

std::size_t for_each_record(std::string_view bytes, std::uint64_t offset, const RecordVisitor& visitor) {
  std::size_t done = 0;  // Up to the record that is being put together.
  bool is_in_record = false;
  std::string record;
  std::size_t at = 0;
  const auto first_unused = [&] { return is_in_record ? done : at; };
  while (at + kChunkHeaderBytes <= bytes.size()) {
    const std::size_t left_in_block = kBlockBytes - ((offset + at) % kBlockBytes);
    if (left_in_block < kChunkHeaderBytes) {
      at += left_in_block;
      continue;
    }
    const std::size_t size = kChunkHeaderBytes + load_unaligned<std::uint16_t>(&bytes[at + 4]);
    if (at + std::min(size, left_in_block) > bytes.size()) break;
    if (size > left_in_block || !is_sound(bytes.substr(at, size))) {
      if (at + left_in_block > bytes.size()) break;
      const bool is_damage = is_in_record || !is_padding(bytes.substr(at, left_in_block));
      const auto start = first_unused();
      at += left_in_block;
      if (is_damage) visitor.on_damage(offset + start, at - start, "a record has a wrong checksum");
      is_in_record = false;
      continue;
    }
    const char type = bytes[at + kChunkHeaderBytes - 1];
    if (begins_record(type)) {
      done = at;
      is_in_record = true;
      record.clear();
    }
    record += bytes.substr(at + kChunkHeaderBytes, size - kChunkHeaderBytes);
    at += size;
    if (!ends_record(type) || !is_in_record) continue;
    is_in_record = false;
    const bool wants_more = visitor.on_record(offset + done, record);
    if (!wants_more) return bytes.size();
  }
  return first_unused();
}

}  // namespace runboard::wandb
