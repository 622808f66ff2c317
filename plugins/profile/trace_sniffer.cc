#include "trace_sniffer.h"

#include <re2/re2.h>

#include "formats/signatures.h"

namespace runboard::profile {
namespace {

// In a bucket each look costs a request, and every checkpoint has several small JSON files.
constexpr std::uint64_t kSmallestSniffedObject = std::uint64_t{256} * 1024;

bool begins_as_trace(const Path& path) {
  try {
    return with_real_size([&] { return is_chrome_trace(File(path, is_chrome_trace)); });
  } catch (const OutOfBounds&) {
    return false;
  }
}

}  // namespace

bool TraceSniffer::is_trace(const Path& path) {
  static const RE2 telling_name("(?i)trace|profil|timeline|rank");
  const std::string name = path.name();
  const bool is_telling = RE2::PartialMatch(name, telling_name);
  if (!is_telling && !name.ends_with(".json") && !name.ends_with(".json.gz")) return false;
  const auto stamp = path.stamp();
  if (!stamp || (path.remote() != nullptr && !is_telling && stamp->size < kSmallestSniffedObject)) return false;

  auto former = former_.extract(path.text());
  if (former && former.mapped().first == *stamp) return known_.insert(std::move(former)).position->second.second;
  try {
    return (known_[path.text()] = {*stamp, begins_as_trace(path)}).second;
  } catch (const std::system_error&) {
    return false;  // The next search tries again.
  }
}

}  // namespace runboard::profile
