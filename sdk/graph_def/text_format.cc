#include "runboard/detail/graph/text_format.h"

#include <google/protobuf/text_format.h>

#include <string>
#include <utility>

namespace runboard::graph {

Response as_text(const google::protobuf::Message& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetHideUnknownFields(true);  // They would be printed by number, which no parser of the text takes.
  std::string text;
  printer.PrintToString(message, &text);
  return {"text/x-protobuf", std::move(text)};
}

}  // namespace runboard::graph
