#include "parquet.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "runboard/text.h"
#include "runboard/wire.h"
#include "thrift.h"

namespace runboard::parquet {
namespace {

// A row group is held in memory. Its dictionaries' indices fit in 16 bits.
constexpr std::size_t kMostRowsInGroup = 32'768;
constexpr std::size_t kMostBytesInChunk = std::size_t{1} << 20U;
constexpr std::size_t kRoomForHeaders = 4096;
constexpr char kIndexBits = 16;

// The format's numbers.
constexpr unsigned kPlain = 0, kRunLengths = 3, kDictionaryIndices = 8;
constexpr unsigned kDataPage = 0, kDictionaryPage = 2;
constexpr unsigned kUncompressed = 0, kUtf8 = 0;

std::string length_of(std::string_view bytes) { return wire::raw(static_cast<std::uint32_t>(bytes.size())); }

// The header has the type, the size before and after compression, and what is particular to the type.
void append_page(std::string& output, unsigned type, const ThriftStruct& particulars, std::string_view levels,
                 std::string_view values) {
  const auto size = levels.size() + values.size();
  ThriftStruct header;
  header.int32(1, type).int32(2, size).int32(3, size).nested(type == kDataPage ? 5 : 7, particulars);
  output.append(header.bytes()).append(levels).append(values);
}

std::string schema_element(const Field& field) {
  ThriftStruct element;
  element.int32(1, static_cast<unsigned>(field.type)).int32(3, field.is_optional ? 1 : 0).text(4, field.name);
  if (field.type == Type::kText) element.int32(6, kUtf8).nested(10, ThriftStruct().nested(1, {}));
  return element.bytes();
}

}  // namespace

void Runs::add(std::uint16_t number) {
  if (number != number_ && length_ != 0) {
    ended_ += wire::varint(std::exchange(length_, 0) * 2) + wire::raw(number_).substr(0, bytes_each_);
  }
  number_ = number;
  ++length_;
}

std::string Runs::encoded() const {
  return ended_ + wire::varint(length_ * 2) + wire::raw(number_).substr(0, bytes_each_);
}

void ColumnChunk::add_null() {
  is_defined_.add(0);
  ++rows_;
}

void ColumnChunk::add_boolean(bool value) {
  if (rows_ % 8 == 0) values_ += '\0';
  if (value) values_.back() = static_cast<char>(static_cast<unsigned char>(values_.back()) | 1U << rows_ % 8);
  ++rows_;
}

void ColumnChunk::add(std::string_view value) {
  ++rows_;
  if (field_.is_optional) is_defined_.add(1);
  if (!field_.repeats) return append_plain(value);
  if (index_of_.empty() || value != latest_value_) {
    latest_value_ = value;
    const auto [entry, is_new] = index_of_.emplace(value, index_of_.size());
    if (is_new) append_plain(value);
    latest_index_ = entry->second;
  }
  indices_.add(latest_index_);
}

// Readers refuse a whole file for one text that is not UTF-8.
void ColumnChunk::append_plain(std::string_view value) {
  if (field_.type != Type::kText) {
    values_ += value;
    return;
  }
  const auto text = as_utf8(value);
  values_.append(length_of(text)).append(text);
}

std::string ColumnChunk::write(std::string& output, std::uint64_t offset) const {
  const auto start = offset + output.size();
  if (field_.repeats) {
    append_page(output, kDictionaryPage, ThriftStruct().int32(1, index_of_.size()).int32(2, kPlain), "", values_);
  }

  const auto data_start = offset + output.size();
  ThriftStruct page;
  page.int32(1, rows_)
      .int32(2, field_.repeats ? kDictionaryIndices : kPlain)
      .int32(3, kRunLengths)
      .int32(4, kRunLengths);
  const auto levels = field_.is_optional ? length_of(is_defined_.encoded()) + is_defined_.encoded() : "";
  const auto indices = kIndexBits + indices_.encoded();
  append_page(output, kDataPage, page, levels, field_.repeats ? indices : values_);

  const auto size = offset + output.size() - start;
  auto encodings = ThriftStruct::integer(kPlain) + ThriftStruct::integer(kRunLengths);
  if (field_.repeats) encodings += ThriftStruct::integer(kDictionaryIndices);
  ThriftStruct metadata;
  metadata.int32(1, static_cast<unsigned>(field_.type)).list(2, ThriftStruct::kInt32, encodings.size(), encodings);
  metadata.list(3, ThriftStruct::kBinary, 1, ThriftStruct::binary(field_.name)).int32(4, kUncompressed);
  metadata.int64(5, rows_).int64(6, size).int64(7, size).int64(9, data_start);
  if (field_.repeats) metadata.int64(11, start);
  return ThriftStruct().int64(2, 0).nested(3, metadata).bytes();
}

// It keeps its memory, for the next row group.
void ColumnChunk::clear() {
  ColumnChunk next(field_);
  next.values_ = std::move(values_);
  next.values_.clear();
  *this = std::move(next);
}

void Writer::end_row() {
  next_cell_ = 0;
  const auto is_large = [](const ColumnChunk& column) { return column.size() >= kMostBytesInChunk; };
  ++rows_in_group_;
  if (rows_in_group_ == kMostRowsInGroup || std::ranges::any_of(columns_, is_large)) end_row_group();
}

void Writer::end_row_group() {
  const auto start = output_.size();
  output_.reserve(start + std::transform_reduce(columns_.begin(), columns_.end(), kRoomForHeaders, std::plus(),
                                                std::mem_fn(&ColumnChunk::size)));
  std::string chunks;
  for (ColumnChunk& column : columns_) {
    chunks += column.write(output_, bytes_taken_);
    column.clear();
  }
  ThriftStruct group;
  group.list(1, ThriftStruct::kStruct, columns_.size(), chunks)
      .int64(2, output_.size() - start)
      .int64(3, rows_in_group_);
  row_group_metadata_ += group.bytes();
  ++row_groups_;
  rows_ += std::exchange(rows_in_group_, 0);
}

void Writer::finish() {
  if (rows_in_group_ != 0) end_row_group();
  auto schema = ThriftStruct().text(4, "schema").int32(5, columns_.size()).bytes();
  for (const ColumnChunk& column : columns_) schema += schema_element(column.field());
  ThriftStruct file;
  file.int32(1, 1).list(2, ThriftStruct::kStruct, columns_.size() + 1, schema).int64(3, rows_);
  file.list(4, ThriftStruct::kStruct, row_groups_, row_group_metadata_).text(6, "runboard");
  const auto footer = file.bytes();
  output_.append(footer).append(length_of(footer)).append(kMagic);
}

std::string Writer::take_output() {
  bytes_taken_ += output_.size();
  return std::exchange(output_, {});
}

}  // namespace runboard::parquet
