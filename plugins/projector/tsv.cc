#include "tsv.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "runboard/http.h"
#include "runboard/text.h"

namespace runboard::projector {
namespace {

constexpr std::size_t kBytesPerRead = std::size_t{1} << 20U;
constexpr std::size_t kSniffedBytes = 4096;  // Every listing sniffs every embedding, which may be in a bucket.
constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20U;
constexpr std::uint64_t kMaxMetadataBytes = std::uint64_t{256} << 20U;
constexpr std::size_t kQuotedBytes = 40;
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF", kUtf16Mark = "\xFF\xFE", kUtf16BigMark = "\xFE\xFF";

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> kLeads{0x00, 0xC0, 0xE0, 0xF0};
  unsigned rest = (code >= 0x80 ? 1U : 0U) + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
  text += static_cast<char>(kLeads.at(rest) | (code >> (6 * rest)));
  while (rest-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * rest)) & 0x3FU));
}

// A file's text as UTF-8, a part at a time.
class Decoder {
 public:
  explicit Decoder(const Path& path) : file_(path), size_(file_.stamp().size) {
    const auto head = file_.read(0, kUtf8Mark.size());
    for (const auto mark : {kUtf8Mark, kUtf16Mark, kUtf16BigMark}) {
      if (head.starts_with(mark)) mark_ = mark;
    }
    offset_ = mark_.size();
  }

  [[nodiscard]] double share_read() const { return static_cast<double>(offset_) / static_cast<double>(size_ + 1); }

  // Returns false at the end.
  bool append_to(std::string& text, std::size_t count = kBytesPerRead) {
    const auto bytes = file_.read(offset_, count);
    offset_ += bytes.size();
    if (mark_.size() != kUtf16Mark.size()) {
      text += bytes;
      return !bytes.empty();
    }
    const std::size_t high = mark_ == kUtf16Mark ? 1 : 0;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
      const auto byte = [&](std::size_t index) { return char32_t{static_cast<unsigned char>(bytes[at + index])}; };
      const char32_t unit = (byte(high) << 8U) | byte(1 - high);
      if (unit >= 0xD800 && unit < 0xDC00) {
        pair_start_ = 0x10000 + ((unit - 0xD800) << 10U);
      } else {
        append_utf8(text, unit >= 0xDC00 && unit < 0xE000 ? pair_start_ + (unit - 0xDC00) : unit);
      }
    }
    return !bytes.empty();
  }

 private:
  File file_;
  std::uint64_t size_;
  std::string_view mark_;
  std::uint64_t offset_ = 0;
  char32_t pair_start_ = 0;
};

// Calls `visit(line)` for each line, without its end.
void for_each_line(const Path& path, Share& done, const auto& visit) {
  Decoder decoder(path);
  std::string text;
  bool has_more = decoder.append_to(text);
  // In a file that has line feeds, a lone carriage return is part of a label.
  const char line_end = text.find('\n') == std::string::npos && text.find('\r') != std::string::npos ? '\r' : '\n';
  const auto visit_bare = [&](std::string_view line) { visit(line.substr(0, line.find_last_not_of('\r') + 1)); };
  for (; has_more; has_more = decoder.append_to(text)) {
    std::size_t start = 0;
    for (auto end = text.find(line_end); end != std::string::npos; end = text.find(line_end, start)) {
      visit_bare(std::string_view(text).substr(start, end - start));
      start = end + 1;
    }
    text.erase(0, start);
    if (text.size() > kMaxLineBytes)
      throw std::runtime_error(path.text() + " has a line longer than the limit of 64 MiB");
    done = decoder.share_read();
  }
  if (!text.empty()) visit_bare(text);
}

// Some programs pad a number, quote it, or sign it.
std::optional<double> parse_cell(std::string_view cell) {
  if (const auto plain = parse_number<double>(cell)) return plain;
  cell = trim(cell);
  if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') cell = trim(cell.substr(1, cell.size() - 2));
  return parse_number<double>(cell.substr(cell.starts_with('+') ? 1 : 0));
}

// Without the tabs that some programs end a line with.
std::string_view without_end_padding(std::string_view line) { return line.substr(0, line.find_last_not_of(" \t") + 1); }

}  // namespace

Matrix read_tsv_matrix(const Path& path, Share& done) {
  Matrix matrix;
  std::size_t line_number = 0;
  const auto fault = [&](const std::string& what) {
    return std::runtime_error(path.text() + ", line " + std::to_string(line_number) + ": " + what);
  };
  for_each_line(path, done, [&](std::string_view line) {
    ++line_number;
    line = without_end_padding(line);
    if (line.empty()) return;
    std::size_t count = 0;
    for (std::size_t start = 0; start <= line.size(); ++count) {
      const auto cell = line.substr(start, line.find('\t', start) - start);
      const auto number = parse_cell(cell);
      if (!number) {
        throw fault(in_quotes(cell.substr(0, kQuotedBytes)) +
                    " is no number. Write numbers such as 0.25, with tabs between them and no headings");
      }
      matrix.values.push_back(static_cast<float>(*number));
      start += cell.size() + 1;
    }
    if (matrix.rows++ == 0) matrix.columns = count;
    if (count != matrix.columns) {
      throw fault("it has " + std::to_string(count) + " numbers, and the first has " + std::to_string(matrix.columns));
    }
    check_size(matrix.rows, matrix.columns);
  });
  return matrix;
}

std::pair<std::size_t, std::size_t> tsv_shape(const Path& path) {
  std::size_t rows = 0;
  std::size_t columns = 0;
  Share unread;
  for_each_line(path, unread, [&](std::string_view line) {
    line = without_end_padding(line);
    if (!line.empty() && rows++ == 0) columns = static_cast<std::size_t>(std::ranges::count(line, '\t')) + 1;
  });
  return {rows, columns};
}

bool is_text_file(const Path& path) {
  std::string head;
  Decoder(path).append_to(head, kSniffedBytes);
  return std::ranges::all_of(
      head, [](char letter) { return (letter >= ' ' && letter <= '~') || trim({&letter, 1}).empty(); });
}

Metadata read_metadata(const Path& path) {
  if (File(path).stamp().size > kMaxMetadataBytes)
    throw std::runtime_error(path.text() + " is larger than the limit of 256 MiB");
  Metadata found;
  std::size_t kept = 0;
  Share unread;
  for_each_line(path, unread, [&](std::string_view line) {
    (found.text += line) += '\n';
    ++found.blank_last_lines;
    // A space is a common token.
    if (line.find_first_not_of('\t') == std::string_view::npos) return;
    kept = found.text.size();
    found.line_count += std::exchange(found.blank_last_lines, 0);
  });
  found.text.resize(kept);
  return found;
}

}  // namespace runboard::projector
