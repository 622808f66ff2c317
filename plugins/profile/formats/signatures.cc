#include "formats/signatures.h"

#include <re2/re2.h>

#include "formats/text_window.h"
#include "runboard/detail/decoded_text.h"

namespace runboard::profile {

bool is_chrome_trace(const File& file) {
  // Other fields may come before the events. Most JSON files are no traces, so few are read far.
  constexpr std::size_t kHeadBytes = std::size_t{16} * 1024;
  constexpr std::size_t kLongHeadBytes = std::size_t{1024} * 1024;
  static const RE2 hint("(?i)profil|trace", RE2::Latin1);
  static const RE2 beginning(R"re(^\s*(?:)re"
                             R"re(\{(?:(?s:.*)[,\s])?"traceEvents"\s*:\s*\[\s*\{|)re"
                             R"re(\{\s*"schemaVersion"(?s:.*)"(?:deviceProperties|distributedInfo)"\s*:|)re"
                             R"re(\[\s*\{(?:(?s:.*)[,\s])?"ph"\s*:\s*"\w"))re",
                             RE2::Latin1);
  TextWindow window(file, 0);
  const auto begins_so = [&window](const RE2& pattern, std::size_t bytes) {
    const auto head = detail::without_byte_order_mark(window.ahead(bytes));
    return RE2::PartialMatch({head.data(), head.size()}, pattern);
  };
  return begins_so(beginning, begins_so(hint, kHeadBytes) ? kLongHeadBytes : kHeadBytes);
}

bool is_xspace(const File& file) {
  // The first plane's length, perhaps its id, and then its name.
  static const RE2 beginning(R"(^\x0A(?s:.{1,16})\x12(?s:.)(?:/host:|/device:|Task Environment|Host Threads))",
                             RE2::Latin1);
  return RE2::PartialMatch(file.read(0, 64), beginning);
}

bool is_in_session(const File& file) {
  static const RE2 place(R"re(/plugins/profile/[^/]+/[^/]*(?:trace|tracetable|\.json)$)re", RE2::Latin1);
  return RE2::PartialMatch(file.real_path().native(), place);
}

File::Proof proof_of(Format format) {
  if (format == Format::kLegacy) return is_in_session;
  return format == Format::kXSpace ? is_xspace : is_chrome_trace;
}

}  // namespace runboard::profile
