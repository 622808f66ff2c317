// Writes JSON that has been parsed. It needs RapidJSON's headers.
#pragma once

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <string>

#include "runboard/json_reader.h"

namespace runboard::detail {

// It recurses, so it is for values whose depth is known.
[[nodiscard]] inline std::string json_text(const json::Value& value) {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer(buffer);
  value.Accept(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

}  // namespace runboard::detail
