// Reading protobuf's text format. Optional: link runboard::proto.
#pragma once

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

#include <optional>
#include <string>
#include <string_view>

#include "runboard/detail/decoded_text.h"

namespace runboard {

// Returns the first fault, such as "line 2: Expected string". Skips a byte order mark, and fields that the schema
// lacks.
[[nodiscard]] inline std::optional<std::string> parse_text_proto(std::string_view text, int max_nesting,
                                                                 google::protobuf::Message& message) {
  // NOLINTBEGIN(readability-identifier-naming): protobuf's names.
  struct FirstError : google::protobuf::io::ErrorCollector {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
    void RecordError(int line, int /*column*/, absl::string_view reason) override { keep(line, std::string(reason)); }
#else
    void AddError(int line, int /*column*/, const std::string& reason) override { keep(line, reason); }
#endif
    void keep(int line, const std::string& reason) {
      if (!fault) fault = "line " + std::to_string(line + 1) + ": " + reason;
    }
    std::optional<std::string> fault;
  } error;
  // NOLINTEND(readability-identifier-naming)
  text = detail::without_byte_order_mark(text);
  google::protobuf::TextFormat::Parser parser;
  parser.AllowUnknownField(true);
  parser.SetRecursionLimit(max_nesting);
  parser.RecordErrorsTo(&error);
  if (parser.ParseFromString(std::string(text), &message)) return std::nullopt;
  return error.fault.value_or("it is not in protobuf's text format");
}

}  // namespace runboard
