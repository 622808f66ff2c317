// Streams a flat table as an uncompressed Parquet file. Arrow's library would be five times as large as all of
// runboard.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace runboard::parquet {

// With the format's numbers for its physical types.
enum class Type : std::uint8_t { kBoolean = 0, kInteger = 2, kDouble = 5, kText = 6 };

struct Field {
  std::string_view name;
  Type type;
  bool is_optional = false;
  bool repeats = false;  // Each value is then stored once, in a dictionary.
};

// Small numbers, as lengths of runs.
class Runs {
 public:
  explicit Runs(std::size_t bytes_each) : bytes_each_(bytes_each) {}

  void add(std::uint16_t number);
  [[nodiscard]] std::string encoded() const;

 private:
  std::size_t bytes_each_;
  std::string ended_;
  std::uint16_t number_ = 0;
  std::uint64_t length_ = 0;
};

// The values of one field in one row group.
class ColumnChunk {
 public:
  explicit ColumnChunk(Field field) : field_(field) {}

  void add_null();
  void add_boolean(bool value);
  void add_text(std::string_view text) { add(text); }

  template <typename Number>
  void add_number(Number number) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(std::int64_t)>>(number);
    add({bytes.data(), bytes.size()});
  }

  [[nodiscard]] const Field& field() const { return field_; }
  [[nodiscard]] std::size_t size() const { return values_.size(); }

  // Appends its pages to `output`, which begins at `offset` in the file, and returns their metadata.
  [[nodiscard]] std::string write(std::string& output, std::uint64_t offset) const;
  void clear();

 private:
  void add(std::string_view value);
  void append_plain(std::string_view value);

  Field field_;
  std::size_t rows_ = 0;
  std::string values_;  // In the plain encoding. Of a field that repeats, they are the dictionary.
  Runs is_defined_{1};
  Runs indices_{2};
  std::unordered_map<std::string, std::uint16_t> index_of_;
  std::string latest_value_;
  std::uint16_t latest_index_ = 0;
};

class Writer {
 public:
  explicit Writer(const std::vector<Field>& fields) : columns_(fields.begin(), fields.end()) {}

  // The next cell of the row. It takes one value, of its field's type.
  [[nodiscard]] ColumnChunk& cell() { return columns_[next_cell_++]; }
  void end_row();
  void finish();

  [[nodiscard]] bool has_output() const { return !output_.empty(); }
  [[nodiscard]] std::string take_output();

 private:
  static constexpr std::string_view kMagic = "PAR1";

  void end_row_group();

  std::vector<ColumnChunk> columns_;
  std::size_t next_cell_ = 0;
  std::string output_{kMagic};
  std::uint64_t bytes_taken_ = 0;
  std::uint64_t rows_ = 0;
  std::size_t rows_in_group_ = 0;
  std::size_t row_groups_ = 0;
  std::string row_group_metadata_;
};

}  // namespace runboard::parquet
