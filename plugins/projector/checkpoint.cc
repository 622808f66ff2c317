// The index of a checkpoint is a LevelDB table, from each tensor's name to where its bytes are.
#include "checkpoint.h"

#include <protozero/varint.hpp>

#include <stdexcept>

#include "runboard/fields.h"
#include "runboard/tensor.h"
#include "runboard/wire_shape.h"

namespace runboard::projector {
namespace {

constexpr std::uint64_t kMaxIndexBytes = std::uint64_t{256} << 20U;
constexpr std::size_t kMaxKeyBytes = 4096;
constexpr std::size_t kMaxMatrices = 100'000;
constexpr std::size_t kFooterBytes = 48;
constexpr std::uint64_t kTableMagic = 0xDB4775248B80FB57;
constexpr std::size_t kBlockTrailerBytes = 5;  // The kind of compression, and a checksum.

constexpr std::uint32_t kHeaderShards = 1;
constexpr std::uint32_t kEntryDtype = 1, kEntryShape = 2, kEntryShard = 3, kEntryOffset = 4, kEntrySlices = 7;

std::uint64_t take_varint(std::string_view& bytes) {
  const char* at = bytes.data();
  const auto number = protozero::decode_varint(&at, bytes.data() + bytes.size());
  bytes.remove_prefix(static_cast<std::size_t>(at - bytes.data()));
  return number;
}

std::string_view take(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) throw std::runtime_error("it is cut off");
  const auto taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

// The block that `handle` begins by pointing at.
std::string_view take_block(std::string_view table, std::string_view& handle) {
  take(table, take_varint(handle));
  const auto block = take(table, take_varint(handle));
  const auto trailer = take(table, kBlockTrailerBytes);
  if (masked_crc32c({block.data(), block.size() + 1}) != load_unaligned<std::uint32_t>(&trailer[1])) {
    throw std::runtime_error("a checksum is wrong");
  }
  if (trailer.front() != 0) throw std::runtime_error("it is compressed, which TensorFlow's are not");
  return block;
}

// Calls `visit(key, value)`. A key is stored as what it adds to a part of the one before.
void for_each_entry(std::string_view block, const auto& visit) {
  constexpr std::size_t kWord = sizeof(std::uint32_t);
  const std::uint64_t restarts = block.size() < kWord ? 0 : load_unaligned<std::uint32_t>(&block[block.size() - kWord]);
  auto entries = take(block, block.size() - ((restarts + 1) * kWord));
  std::string key;
  while (!entries.empty()) {
    key.resize(std::min(take_varint(entries), std::uint64_t{key.size()}));
    const auto added = take_varint(entries);
    const auto value_size = take_varint(entries);
    key += take(entries, added);
    if (key.size() > kMaxKeyBytes) {
      throw std::runtime_error("a name is longer than the limit of " + std::to_string(kMaxKeyBytes) + " bytes");
    }
    visit(key, take(entries, value_size));
  }
}

std::string shard_number(std::int64_t number) {
  const auto digits = std::to_string(number);
  return std::string(5 - std::min<std::size_t>(digits.size(), 5), '0') + digits;
}

std::vector<Packed> matrices_in_table(std::string_view table, const Path& prefix) {
  if (table.size() < kFooterBytes || load_unaligned<std::uint64_t>(&table[table.size() - 8]) != kTableMagic) {
    throw std::runtime_error("it does not end as one does");
  }
  auto footer = table.substr(table.size() - kFooterBytes);
  take_block(table, footer);  // Filters, of which a checkpoint has none.

  std::vector<Packed> found;
  std::int64_t shards = 1;
  const auto add = [&](const std::string& name, std::string_view entry) {
    if (name.empty()) shards = wire::field_in(entry, kHeaderShards).integer();
    // The parts of a partitioned variable have names that begin with a zero byte.
    if (name.empty() || name.front() == '\0' || wire::field_in(entry, kEntrySlices).number != 0) return;
    const auto shape = wire::shape_in(wire::field_in(entry, kEntryShape).bytes, 2);
    const auto dtype = static_cast<std::int32_t>(wire::field_in(entry, kEntryDtype).integer());
    if (!shape || shape->size() != 2 || element_size(dtype) == 0) return;
    if (found.size() == kMaxMatrices) {
      throw std::runtime_error("it has more than the limit of " + std::to_string(kMaxMatrices) + " matrices");
    }
    const auto shard = wire::field_in(entry, kEntryShard).integer();
    found.push_back({.name = name,
                     .file = prefix.with_suffix(".data-" + shard_number(shard) + "-of-" + shard_number(shards)),
                     .offset = wire::field_in(entry, kEntryOffset).bits,
                     .dtype = dtype,
                     .rows = static_cast<std::size_t>(shape->front()),
                     .columns = static_cast<std::size_t>(shape->back())});
  };
  const char* read_up_to = table.data();
  for_each_entry(take_block(table, footer), [&](const std::string& /*last_key*/, std::string_view handle) {
    const auto block = take_block(table, handle);
    // Otherwise a small file could have one block read a million times.
    if (block.data() < read_up_to) throw std::runtime_error("its blocks overlap, or are out of order");
    read_up_to = block.data() + block.size() + kBlockTrailerBytes;
    for_each_entry(block, add);
  });
  return found;
}

}  // namespace

std::vector<Packed> matrices_in_checkpoint(const Path& prefix) {
  const auto path = prefix.with_suffix(".index");
  const auto table = read_whole(path, kMaxIndexBytes);
  try {
    return matrices_in_table(table, prefix);
  } catch (const std::exception& fault) {
    throw std::runtime_error(path.text() + " cannot be read as a checkpoint's index: " + fault.what());
  }
}

}  // namespace runboard::projector
