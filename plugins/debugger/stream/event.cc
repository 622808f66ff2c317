#include "stream/event.h"

#include "bounds.h"
#include "runboard/fields.h"
#include "runboard/json_reader.h"
#include "stream/stream_error.h"

namespace runboard::debugger {

Event::Event(std::string_view message) {
  constexpr unsigned kLogText = 2, kSummaryValue = 1, kNodeName = 7, kTensor = 8, kMetadata = 9;
  constexpr unsigned kPluginData = 1, kContent = 2;
  wire::for_each_field(message, [this](const wire::Field& field) {
    if (field.number == kWallTime) micros = field.real();
    if (field.number == kStep) step = field.integer();
    if (field.number == kGraph) graph_chunk = field.bytes;
    if (field.number == kSummary) summary = field.bytes;
    if (field.number == kLogMessage) run_metadata = wire::field_in(field.bytes, kLogText).bytes;
  });
  std::optional<std::string_view> first_value;
  wire::for_each_in(summary, kSummaryValue, [&](std::string_view value) { first_value = first_value.value_or(value); });
  wire::for_each_field(first_value.value_or(""), [this](const wire::Field& field) {
    if (field.number == kNodeName) watch_key = field.bytes;
    if (field.number == kTensor) tensor = field.bytes;
    if (field.number == kMetadata) {
      tensor_metadata = wire::field_in(wire::field_in(field.bytes, kPluginData).bytes, kContent).bytes;
    }
  });
}

TensorMetadata::TensorMetadata(std::string_view text) {
  if (text.empty()) return;
  const auto document = json::parse(text);
  if (!document.IsObject()) throw ProtocolError("a tensor's metadata is not a JSON object");
  device = json::text(json::member(document, "device"));
  if (device.size() > kMaxNameBytes) throw OverLimit("a device's name is too long", kMaxNameBytes);
  const auto integer = [&](const char* key) -> std::int64_t {
    const auto& value = json::member(document, key);
    if (value.IsNull()) return 0;
    if (!value.IsInt64()) throw ProtocolError(std::string("a tensor's ") + key + " is not a whole number");
    return value.GetInt64();
  };
  chunk_index = integer("chunkIndex");
  if (const auto count = integer("numChunks"); count != 0) chunk_count = count;
}

}  // namespace runboard::debugger
