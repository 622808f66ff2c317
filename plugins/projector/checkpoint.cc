// The index of a checkpoint is a LevelDB table, from each tensor's name to where its bytes are.
#include "checkpoint.h"

#include <protozero/varint.hpp>

#include <map>
#include <stdexcept>

#include "runboard/detail/parsed_message.h"
#include "runboard/proto/projector.pb.h"
#include "runboard/tensor.h"

namespace runboard::projector {
namespace {

constexpr std::uint64_t kMaxIndexBytes = std::uint64_t{256} << 20U;
constexpr std::size_t kMaxKeyBytes = 4096;
constexpr std::size_t kMaxMatrices = 100'000;
constexpr std::size_t kFooterBytes = 48;
constexpr std::uint64_t kTableMagic = 0xDB4775248B80FB57;
constexpr std::size_t kBlockTrailerBytes = 5;  // The kind of compression, and a checksum.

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

// Takes the entries in the order of their keys: the header, the slices of partitioned variables, and then the tensors.
class MatrixList {
 public:
  explicit MatrixList(Path prefix) : prefix_(std::move(prefix)) {}

  void add(const std::string& key, std::string_view value) {
    if (key.empty()) {
      shards_ = detail::parsed_message<proto::CheckpointHeader>(value).shard_count();
      return;
    }
    const auto entry = detail::parsed_message<proto::CheckpointEntry>(value);
    const auto dtype = entry.dtype();
    if (entry.shape().dim_size() != 2 || element_size(dtype) == 0) return;
    ++count_;
    if (count_ > kMaxMatrices) {
      throw std::runtime_error("it has more than the limit of " + std::to_string(kMaxMatrices) + " matrices");
    }
    const auto rows = static_cast<std::size_t>(entry.shape().dim(0).size());
    const auto columns = static_cast<std::size_t>(entry.shape().dim(1).size());
    const Packed::Part part{
        .file = prefix_.with_suffix(".data-" + shard_number(entry.shard()) + "-of-" + shard_number(shards_)),
        .offset = entry.offset(),
        .rows = rows};
    if (key.front() == '\0') {
      // A slice's key is a zero byte, the variable's name, another zero byte, and its place. So they come by row.
      slices_[{key.substr(1, key.find('\0', 1) - 1), columns}].push_back(part);
      return;
    }
    const bool is_partitioned = entry.slices_size() > 0;
    auto parts = is_partitioned ? std::move(slices_[{key, columns}]) : std::vector{part};
    if (!fill_rows(parts, rows)) return;  // It is partitioned by columns.
    found_.push_back({.name = key, .dtype = dtype, .rows = rows, .columns = columns, .parts = std::move(parts)});
  }

  [[nodiscard]] std::vector<Packed> matrices() && { return std::move(found_); }

 private:
  static bool fill_rows(const std::vector<Packed::Part>& parts, std::size_t rows) {
    for (const auto& part : parts) {
      if (part.rows > rows) return false;
      rows -= part.rows;
    }
    return rows == 0;
  }

  Path prefix_;
  std::int64_t shards_ = 1;
  std::size_t count_ = 0;
  std::map<std::pair<std::string, std::size_t>, std::vector<Packed::Part>> slices_;  // By variable and columns.
  std::vector<Packed> found_;
};

std::vector<Packed> matrices_in_table(std::string_view table, const Path& prefix) {
  if (table.size() < kFooterBytes || load_unaligned<std::uint64_t>(&table[table.size() - 8]) != kTableMagic) {
    throw std::runtime_error("it does not end as one does");
  }
  auto footer = table.substr(table.size() - kFooterBytes);
  take_block(table, footer);  // Filters, of which a checkpoint has none.

  MatrixList found(prefix);
  const char* read_up_to = table.data();
  for_each_entry(take_block(table, footer), [&](const std::string& /*last_key*/, std::string_view handle) {
    const auto block = take_block(table, handle);
    // Otherwise a small file could have one block read a million times.
    if (block.data() < read_up_to) throw std::runtime_error("its blocks overlap, or are out of order");
    read_up_to = block.data() + block.size() + kBlockTrailerBytes;
    for_each_entry(block, [&](const std::string& key, std::string_view entry) { found.add(key, entry); });
  });
  return std::move(found).matrices();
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
