#include "shared_files.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "runboard/detail/decoded_text.h"
#include "runboard/file.h"
#include "runboard/text.h"

namespace runboard::s3 {
namespace {

constexpr std::size_t kMaxSharedFileBytes = std::size_t{4} << 20U;

std::string_view without_comment(std::string_view line) {
  if (line.starts_with('#') || line.starts_with(';')) return {};
  return trim(line.substr(0, std::min({line.find(" #"), line.find(" ;"), line.find("\t#"), line.find("\t;")})));
}

bool is_heading_of(std::string_view line, const std::string& kind, const std::string& name) {
  auto heading = trim(line.substr(1, line.find(']') - 1));
  if (heading.starts_with(kind + ' ')) {
    heading = trim(heading.substr(kind.size()));
  } else if (kind != "profile") {
    return false;
  }
  return heading == name || heading == '"' + name + '"';
}

}  // namespace

std::optional<Section> read_section(const std::string& path, const std::string& kind, const std::string& name) {
  const auto stamp = Path(path).stamp();
  if (!stamp) return std::nullopt;
  if (stamp->size > kMaxSharedFileBytes) throw std::runtime_error(path + " is over the limit of 4 MiB");
  const auto text = replace_all(detail::decoded_text(File(path).read(0, stamp->size)), "\r", "\n");
  std::optional<Section> section;
  bool is_inside = false;
  std::string parent;  // With its dot. It is the last setting that had no value.
  std::size_t parent_indent = 0;
  for (const auto whole_line : split(text, '\n')) {
    const auto line = without_comment(trim(whole_line));
    const auto sign = line.find_first_of("=:");
    if (line.starts_with('[')) {
      is_inside = is_heading_of(line, kind, name);
      if (is_inside && !section) section.emplace();
      parent.clear();
    } else if (section && is_inside && sign != std::string_view::npos) {
      const auto indent = whole_line.find_first_not_of(" \t");
      const auto key = lower_case(trim(line.substr(0, sign)));
      const auto value = trim(line.substr(sign + 1));
      if (indent <= parent_indent) parent.clear();
      (*section)[parent + key] = value;
      if (parent.empty() && value.empty()) {
        parent = key + '.';
        parent_indent = indent;
      }
    }
  }
  return section;
}

}  // namespace runboard::s3
