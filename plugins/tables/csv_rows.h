// The rows of CSV text, one after another, as libcsv parses them.
#pragma once

#include <csv.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runboard::tables {

class CsvRows {
 public:
  // `is_whole` says that no more text will come, so that its last line needs no end.
  CsvRows(std::string_view text, char separator, char line_end, bool is_whole);
  CsvRows(const CsvRows&) = delete;
  CsvRows& operator=(const CsvRows&) = delete;
  ~CsvRows() { csv_free(&parser_); }

  // Goes to the next row, which may be empty. Returns false if the text has no further whole one.
  [[nodiscard]] bool next();
  // A stray quotation mark swallows the lines after it. This gives them back, as rows to come.
  void keep_only_first_line();

  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    const auto start = index == 0 ? 0 : ends_[index - 1];
    return {cells_.data() + start, ends_[index] - start};
  }
  [[nodiscard]] std::vector<std::string> cells() const;
  [[nodiscard]] bool is_empty() const { return cells_.empty() && !is_unclosed_; }
  [[nodiscard]] bool is_unclosed() const { return is_unclosed_; }
  [[nodiscard]] bool has_line_end() const { return text_[end_ - 1] == line_end_; }

  // Of the row, in the text.
  [[nodiscard]] std::size_t begin() const { return begin_; }
  [[nodiscard]] std::size_t end() const { return end_; }
  [[nodiscard]] std::uint64_t lines() const { return lines_; }

 private:
  static void on_cell(void* bytes, std::size_t size, void* self);
  static void on_row(int /*line_end*/, void* self) { static_cast<CsvRows*>(self)->is_ended_ = true; }
  void add_cell(std::string_view cell);
  [[nodiscard]] bool split_if_plain(std::string_view line);

  std::string_view text_;
  char separator_;
  char line_end_;
  bool is_whole_;
  csv_parser parser_{};
  std::string cells_;
  std::vector<std::size_t> ends_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t lines_ = 0;
  bool is_ended_ = false;
  bool is_unclosed_ = false;
};

}  // namespace runboard::tables
