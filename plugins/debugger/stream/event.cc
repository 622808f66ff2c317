#include "stream/event.h"

#include "bounds.h"
#include "runboard/fields.h"
#include "runboard/json_reader.h"
#include "runboard/proto/event.pb.h"
#include "stream/stream_error.h"

namespace runboard::debugger {

Event::Event(std::string_view message) {
  wire::for_each_field(message, [this](const wire::Field& field) {
    if (field.number == proto::Event::kWallTimeFieldNumber) micros = field.real();
    if (field.number == proto::Event::kStepFieldNumber) step = field.integer();
    if (field.number == proto::Event::kGraphDefFieldNumber) graph_chunk = field.bytes;
    if (field.number == proto::Event::kSummaryFieldNumber) summary = field.bytes;
    if (field.number == proto::Event::kLogMessageFieldNumber)
      run_metadata = wire::field_in(field.bytes, proto::LogMessage::kTextFieldNumber).bytes;
  });
  std::optional<std::string_view> first_value;
  wire::for_each_in(summary, proto::Summary::kValuesFieldNumber,
                    [&](std::string_view value) { first_value = first_value.value_or(value); });
  wire::for_each_field(first_value.value_or(""), [this](const wire::Field& field) {
    if (field.number == proto::Value::kNodeNameFieldNumber) watch_key = field.bytes;
    if (field.number == proto::Value::kTensorFieldNumber) tensor = field.bytes;
    if (field.number == proto::Value::kMetadataFieldNumber) {
      tensor_metadata = wire::field_in(wire::field_in(field.bytes, proto::Metadata::kPluginFieldNumber).bytes,
                                       proto::Metadata::Plugin::kContentFieldNumber)
                            .bytes;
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
