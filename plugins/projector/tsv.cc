#include "tsv.h"

#include <algorithm>
#include <stdexcept>

#include "runboard/detail/decoded_text.h"
#include "runboard/http.h"
#include "runboard/text.h"

namespace runboard::projector {
namespace {

constexpr std::size_t kBytesPerRead = std::size_t{1} << 20U;
constexpr std::size_t kSniffedBytes = 4096;  // Every listing sniffs every embedding, which may be in a bucket.
constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20U;
constexpr std::uint64_t kMaxMetadataBytes = std::uint64_t{256} << 20U;
constexpr std::size_t kQuotedBytes = 40;

// A file's text as UTF-8, a part at a time.
class TextFile {
 public:
  explicit TextFile(const Path& path) : file_(path), size_(file_.stamp().size) {}

  [[nodiscard]] double share_read() const { return static_cast<double>(offset_) / static_cast<double>(size_ + 1); }

  // Returns false at the end.
  bool append_to(std::string& text, std::size_t count = kBytesPerRead) {
    const auto bytes = file_.read(offset_, count);
    offset_ += bytes.size();
    decoder_.append_to(text, bytes);
    return !bytes.empty();
  }

 private:
  File file_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
  detail::TextDecoder decoder_;
};

// Calls `visit(line)` for each line, without its end.
void for_each_line(const Path& path, Progress& done, const auto& visit) {
  TextFile file(path);
  std::string text;
  bool has_more = file.append_to(text);
  const char line_end = detail::line_end_of(text);
  const auto visit_bare = [&](std::string_view line) { visit(line.substr(0, line.find_last_not_of('\r') + 1)); };
  for (; has_more; has_more = file.append_to(text)) {
    std::size_t start = 0;
    for (auto end = text.find(line_end); end != std::string::npos; end = text.find(line_end, start)) {
      visit_bare(std::string_view(text).substr(start, end - start));
      start = end + 1;
    }
    text.erase(0, start);
    if (text.size() > kMaxLineBytes)
      throw std::runtime_error(path.text() + " has a line longer than the limit of 64 MiB");
    done = file.share_read();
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

Matrix read_tsv_matrix(const Path& path, Progress& done) {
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
    ++matrix.rows;
    if (matrix.rows == 1) matrix.columns = count;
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
  Progress unread;
  for_each_line(path, unread, [&](std::string_view line) {
    line = without_end_padding(line);
    if (line.empty()) return;
    ++rows;
    if (rows == 1) columns = static_cast<std::size_t>(std::ranges::count(line, '\t')) + 1;
  });
  return {rows, columns};
}

bool is_text_file(const Path& path) {
  std::string head;
  TextFile(path).append_to(head, kSniffedBytes);
  return std::ranges::all_of(
      head, [](char letter) { return (letter >= ' ' && letter <= '~') || trim({&letter, 1}).empty(); });
}

Metadata read_metadata(const Path& path) {
  if (File(path).stamp().size > kMaxMetadataBytes)
    throw std::runtime_error(path.text() + " is larger than the limit of 256 MiB");
  Metadata found;
  std::size_t kept = 0;
  Progress unread;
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
