#include "csv_rows.h"

#include <algorithm>
#include <new>

namespace runboard::tables {
namespace {

constexpr std::uint64_t kMaxLinesInRow = 20;

}  // namespace

CsvRows::CsvRows(std::string_view text, char separator, char line_end, bool is_whole)
    : text_(text), separator_(separator), line_end_(line_end), is_whole_(is_whole) {
  csv_init(&parser_, CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser_, std::size_t{1} << 16U);
}

void CsvRows::on_cell(void* bytes, std::size_t size, void* self) {
  static_cast<CsvRows*>(self)->add_cell({static_cast<const char*>(bytes), size});
}

void CsvRows::add_cell(std::string_view cell) {
  cells_ += cell;
  ends_.push_back(cells_.size());
}

// libcsv takes a byte at a time, which would be half of loading. Most lines have nothing for it to do.
bool CsvRows::split_if_plain(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  const auto has = [line](char sign) { return line.find(sign) != std::string_view::npos; };
  if (line.empty() || has('"') || has('\r') || has('\n') || has(' ') || (separator_ != '\t' && has('\t'))) return false;
  for (std::size_t start = 0; start <= line.size();) {
    const auto end = std::min(line.find(separator_, start), line.size());
    add_cell(line.substr(start, end - start));
    start = end + 1;
  }
  return true;
}

bool CsvRows::next() {
  cells_.clear();
  ends_.clear();
  begin_ = end_;
  lines_ = 0;
  is_ended_ = is_unclosed_ = false;
  const auto feed = [this](std::string_view bytes) {
    if (csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_row, this) != bytes.size()) throw std::bad_alloc();
  };
  while (end_ < text_.size() && lines_ < kMaxLinesInRow) {
    const auto found = text_.find(line_end_, end_);
    if (found == std::string_view::npos && !is_whole_) break;
    const auto line = text_.substr(end_, found - end_);
    end_ += line.size() + (found != std::string_view::npos ? 1 : 0);
    ++lines_;
    if (lines_ == 1 && split_if_plain(line)) return true;
    feed(line);
    feed("\n");
    if (is_ended_) return true;
  }
  is_unclosed_ = lines_ == kMaxLinesInRow || (is_whole_ && lines_ != 0);
  if (is_unclosed_) keep_only_first_line();
  return is_unclosed_;
}

void CsvRows::keep_only_first_line() {
  csv_fini(&parser_, nullptr, nullptr, nullptr);
  end_ = std::min(text_.find(line_end_, begin_), text_.size() - 1) + 1;
  lines_ = 1;
}

std::vector<std::string> CsvRows::cells() const {
  std::vector<std::string> all;
  all.reserve(size());
  for (std::size_t index = 0; index < size(); ++index) all.emplace_back((*this)[index]);
  return all;
}

}  // namespace runboard::tables
