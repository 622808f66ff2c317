#include "host/ingest/event_decoder.h"

#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <array>
#include <bit>

#include "host/ingest/legacy_forms.h"
#include "runboard/proto/event.pb.h"
#include "runboard/proto/hparams.pb.h"
#include "runboard/tensor.h"

namespace runboard::host {
namespace {

using protozero::pbf_reader;
using Wire = protozero::pbf_wire_type;

constexpr std::uint32_t varint(std::uint32_t field) { return protozero::tag_and_type(field, Wire::varint); }
constexpr std::uint32_t fixed32(std::uint32_t field) { return protozero::tag_and_type(field, Wire::fixed32); }
constexpr std::uint32_t fixed64(std::uint32_t field) { return protozero::tag_and_type(field, Wire::fixed64); }
constexpr std::uint32_t bytes(std::uint32_t field) { return protozero::tag_and_type(field, Wire::length_delimited); }

std::string_view take_bytes(pbf_reader& reader) {
  const auto found = reader.get_view();
  return {found.data(), found.size()};
}

pbf_reader open(std::string_view message) { return {message.data(), message.size()}; }

std::string_view bytes_field(pbf_reader message, std::uint32_t field) {
  std::string_view found;
  while (message.next(field, Wire::length_delimited)) found = take_bytes(message);
  return found;
}

std::int64_t integer_field(pbf_reader message, std::uint32_t field) {
  std::int64_t found = 0;
  while (message.next(field, Wire::varint)) found = message.get_int64();
  return found;
}

void decode_metadata(DecodedValue& value) {
  constexpr std::int32_t kScalarClass = 1;
  for (auto metadata = open(value.metadata); metadata.next();) {
    switch (metadata.tag_and_type()) {
      case bytes(proto::Metadata::kPluginFieldNumber):
        value.plugin = bytes_field(metadata.get_message(), proto::Metadata::Plugin::kNameFieldNumber);
        break;
      case varint(proto::Metadata::kDataClassFieldNumber):
        value.declares_scalar = metadata.get_int32() == kScalarClass;
        break;
      default:
        metadata.skip();
    }
  }
}

void decode_value(pbf_reader message, DecodedValue& value) {
  std::string_view node_name;
  const auto skip_as = [&](Form form) {
    value.form = form;
    message.skip();
  };
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytes(proto::Value::kTagFieldNumber):
        value.tag = take_bytes(message);
        break;
      case fixed32(proto::Value::kSimpleValueFieldNumber):
        value.form = Form::kSimpleValue;
        value.simple_value_at = message.data().data();
        value.simple_value = message.get_float();
        break;
      case bytes(proto::Value::kImageFieldNumber):
        skip_as(Form::kImage);
        break;
      case bytes(proto::Value::kHistogramFieldNumber):
        skip_as(Form::kHistogram);
        break;
      case bytes(proto::Value::kAudioFieldNumber):
        skip_as(Form::kAudio);
        break;
      case bytes(proto::Value::kNodeNameFieldNumber):
        node_name = take_bytes(message);
        break;
      case bytes(proto::Value::kTensorFieldNumber):
        value.form = Form::kTensor;
        value.tensor = take_bytes(message);
        break;
      case bytes(proto::Value::kMetadataFieldNumber):
        value.metadata = take_bytes(message);
        decode_metadata(value);
        break;
      default:
        message.skip();
    }
  }
  if (value.tag.empty()) value.tag = node_name;
}

void decode_fields(pbf_reader message, DecodedEvent& event) {
  constexpr std::int64_t kStartStatus = 1;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case fixed64(proto::Event::kWallTimeFieldNumber):
        event.wall_time = message.get_double();
        break;
      case varint(proto::Event::kStepFieldNumber):
        event.step = message.get_int64();
        break;
      case bytes(proto::Event::kGraphDefFieldNumber):
        event.values.push_back({.form = Form::kGraph, .tag = kGraphTag});
        message.skip();
        break;
      case bytes(proto::Event::kSummaryFieldNumber):
        for (auto summary = message.get_message();
             summary.next(proto::Summary::kValuesFieldNumber, Wire::length_delimited);) {
          decode_value(summary.get_message(), event.values.emplace_back());
        }
        break;
      case bytes(proto::Event::kSessionLogFieldNumber):
        event.is_start = integer_field(message.get_message(), proto::SessionLog::kStatusFieldNumber) == kStartStatus;
        break;
      case bytes(proto::Event::kTaggedRunMetadataFieldNumber):
        event.values.push_back({.form = Form::kRunMetadata,
                                .tag = bytes_field(message.get_message(), proto::TaggedRunMetadata::kTagFieldNumber)});
        break;
      case bytes(proto::Event::kMetaGraphDefFieldNumber):
        event.values.push_back({.form = Form::kMetaGraph, .tag = kMetaGraphTag});
        message.skip();
        break;
      default:
        message.skip();
    }
  }
}

bool has_one_element(pbf_reader shape) {
  while (shape.next(proto::Shape::kDimFieldNumber, Wire::length_delimited)) {
    if (integer_field(shape.get_message(), proto::Shape::Dimension::kSizeFieldNumber) != 1) return false;
  }
  return true;
}

// The bits of the first element in one of a tensor's typed lists, packed or not. Narrow integers are written as
// int32, so their own bits are the low ones.
std::uint64_t take_listed_element(pbf_reader& tensor) {
  const auto first_of = [](const auto& list) -> std::uint64_t { return list.empty() ? 0 : list.front(); };
  switch (tensor.wire_type()) {
    case Wire::fixed32:
      return tensor.get_fixed32();
    case Wire::fixed64:
      return tensor.get_fixed64();
    case Wire::varint:
      return tensor.get_uint64();
    default:
      if (tensor.tag() == proto::Tensor::kFloatValFieldNumber) return first_of(tensor.get_packed_fixed32());
      if (tensor.tag() == proto::Tensor::kDoubleValFieldNumber) return first_of(tensor.get_packed_fixed64());
      return first_of(tensor.get_packed_uint64());
  }
}

constexpr bool is_list_of_numbers(std::uint32_t field) {
  constexpr std::array<std::uint32_t, 8> kLists{
      proto::Tensor::kFloatValFieldNumber,  proto::Tensor::kDoubleValFieldNumber, proto::Tensor::kIntValFieldNumber,
      proto::Tensor::kInt64ValFieldNumber,  proto::Tensor::kBoolValFieldNumber,   proto::Tensor::kHalfValFieldNumber,
      proto::Tensor::kUint32ValFieldNumber, proto::Tensor::kUint64ValFieldNumber};
  return std::ranges::find(kLists, field) != kLists.end();
}

std::optional<double> decode_number(pbf_reader tensor) {
  std::int32_t dtype = 0;
  std::string_view content;
  std::uint64_t listed = 0;  // Which is also what an empty list means.
  while (tensor.next()) {
    if (tensor.tag_and_type() == varint(proto::Tensor::kDtypeFieldNumber)) {
      dtype = tensor.get_int32();
    } else if (tensor.tag_and_type() == bytes(proto::Tensor::kTensorShapeFieldNumber)) {
      if (!has_one_element(tensor.get_message())) return std::nullopt;
    } else if (tensor.tag_and_type() == bytes(proto::Tensor::kTensorContentFieldNumber)) {
      content = take_bytes(tensor);
    } else if (is_list_of_numbers(tensor.tag())) {
      listed = take_listed_element(tensor);
    } else {
      tensor.skip();
    }
  }
  const auto size = element_size(dtype);
  if (size == 0) return std::nullopt;
  if (content.empty()) return element_to_double(dtype, std::bit_cast<std::array<char, sizeof listed>>(listed).data());
  return content.size() == size ? std::optional(element_to_double(dtype, content.data())) : std::nullopt;
}

}  // namespace

// Flattened, the readers stay in registers.
[[gnu::flatten]] bool decode_event(std::string_view payload, DecodedEvent& event) {
  event.wall_time = 0;
  event.step = 0;
  event.is_start = false;
  event.values.clear();
  try {
    decode_fields(open(payload), event);
    return true;
  } catch (const protozero::exception&) {
    return false;
  }
}

[[gnu::flatten]] std::optional<double> decode_single_number(std::string_view tensor) {
  try {
    return decode_number(open(tensor));
  } catch (const protozero::exception&) {
    return std::nullopt;
  }
}

std::vector<std::pair<std::string_view, std::string_view>> decode_hparams(std::string_view content) {
  using Session = proto::HparamsContent::SessionStart;
  std::vector<std::pair<std::string_view, std::string_view>> hparams;
  try {
    auto start = open(bytes_field(open(content), proto::HparamsContent::kSessionStartFieldNumber));
    while (start.next(Session::kHparamsFieldNumber, Wire::length_delimited)) {
      const auto hparam = start.get_message();
      hparams.emplace_back(bytes_field(hparam, Session::Hparam::kNameFieldNumber),
                           bytes_field(hparam, Session::Hparam::kValueFieldNumber));
    }
  } catch (const protozero::exception&) {
    return hparams;
  }
  return hparams;
}

const char* find_float32(const DecodedValue& value) {
  if (value.form == Form::kSimpleValue) return value.simple_value_at;
  if (value.form != Form::kTensor || !decode_single_number(value.tensor)) return nullptr;
  if (integer_field(open(value.tensor), proto::Tensor::kDtypeFieldNumber) != RUNBOARD_FLOAT32) return nullptr;
  std::string_view number;
  for (auto tensor = open(value.tensor); tensor.next();) {
    const bool holds_numbers = tensor.tag_and_type() == bytes(proto::Tensor::kTensorContentFieldNumber) ||
                               tensor.tag_and_type() == bytes(proto::Tensor::kFloatValFieldNumber);
    if (holds_numbers && number.empty()) {
      number = take_bytes(tensor);
    } else if (tensor.tag() == proto::Tensor::kDtypeFieldNumber ||
               tensor.tag() == proto::Tensor::kTensorShapeFieldNumber) {
      tensor.skip();
    } else {
      return nullptr;
    }
  }
  return number.size() == sizeof(float) ? number.data() : nullptr;
}

bool is_one_summary(std::string_view fields) {
  auto event = open(fields);
  if (!event.next() || event.tag_and_type() != bytes(proto::Event::kSummaryFieldNumber)) return false;
  event.skip();
  return !event.next();
}

}  // namespace runboard::host
