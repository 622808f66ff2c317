#include "host/ingest/event_decoder.h"

#include <protozero/pbf_reader.hpp>

#include <array>
#include <bit>

#include "host/ingest/legacy_forms.h"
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
      case bytes(1):
        value.plugin = bytes_field(metadata.get_message(), 1);
        break;
      case varint(4):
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
      case bytes(1):
        value.tag = take_bytes(message);
        break;
      case fixed32(2):
        value.form = Form::kSimpleValue;
        value.simple_value_at = message.data().data();
        value.simple_value = message.get_float();
        break;
      case bytes(4):
        skip_as(Form::kImage);
        break;
      case bytes(5):
        skip_as(Form::kHistogram);
        break;
      case bytes(6):
        skip_as(Form::kAudio);
        break;
      case bytes(7):
        node_name = take_bytes(message);
        break;
      case bytes(8):
        value.form = Form::kTensor;
        value.tensor = take_bytes(message);
        break;
      case bytes(9):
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
      case fixed64(1):
        event.wall_time = message.get_double();
        break;
      case varint(2):
        event.step = message.get_int64();
        break;
      case bytes(4):
        event.values.push_back({.form = Form::kGraph, .tag = kGraphTag});
        message.skip();
        break;
      case bytes(5):
        for (auto summary = message.get_message(); summary.next(1, Wire::length_delimited);) {
          decode_value(summary.get_message(), event.values.emplace_back());
        }
        break;
      case bytes(7):
        event.is_start = integer_field(message.get_message(), 1) == kStartStatus;
        break;
      case bytes(8):
        event.values.push_back({.form = Form::kRunMetadata, .tag = bytes_field(message.get_message(), 1)});
        break;
      case bytes(9):
        event.values.push_back({.form = Form::kMetaGraph, .tag = kMetaGraphTag});
        message.skip();
        break;
      default:
        message.skip();
    }
  }
}

bool has_one_element(pbf_reader shape) {
  while (shape.next(2, Wire::length_delimited)) {
    if (integer_field(shape.get_message(), 1) != 1) return false;
  }
  return true;
}

// The bits of the first element in one of a tensor's typed lists, packed or not. Narrow integers are written as
// int32, so their own bits are the low ones.
std::uint64_t take_listed_element(pbf_reader& tensor) {
  constexpr std::uint32_t kFloats = 5;
  constexpr std::uint32_t kDoubles = 6;
  const auto first_of = [](const auto& list) -> std::uint64_t { return list.empty() ? 0 : list.front(); };
  switch (tensor.wire_type()) {
    case Wire::fixed32:
      return tensor.get_fixed32();
    case Wire::fixed64:
      return tensor.get_fixed64();
    case Wire::varint:
      return tensor.get_uint64();
    default:
      if (tensor.tag() == kFloats) return first_of(tensor.get_packed_fixed32());
      if (tensor.tag() == kDoubles) return first_of(tensor.get_packed_fixed64());
      return first_of(tensor.get_packed_uint64());
  }
}

constexpr bool is_list_of_numbers(std::uint32_t field) {
  return (field >= 5 && field <= 7) || field == 10 || field == 11 || field == 13 || field == 16 || field == 17;
}

std::optional<double> decode_number(pbf_reader tensor) {
  std::int32_t dtype = 0;
  std::string_view content;
  std::uint64_t listed = 0;  // Which is also what an empty list means.
  while (tensor.next()) {
    if (tensor.tag_and_type() == varint(1)) {
      dtype = tensor.get_int32();
    } else if (tensor.tag_and_type() == bytes(2)) {
      if (!has_one_element(tensor.get_message())) return std::nullopt;
    } else if (tensor.tag_and_type() == bytes(4)) {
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
  constexpr std::uint32_t kSessionStart = 3, kHparam = 1, kName = 1, kValue = 2;
  std::vector<std::pair<std::string_view, std::string_view>> hparams;
  try {
    for (auto start = open(bytes_field(open(content), kSessionStart)); start.next(kHparam, Wire::length_delimited);) {
      const auto hparam = start.get_message();
      hparams.emplace_back(bytes_field(hparam, kName), bytes_field(hparam, kValue));
    }
  } catch (const protozero::exception&) {
    return hparams;
  }
  return hparams;
}

const char* find_float32(const DecodedValue& value) {
  constexpr std::uint32_t kDtype = 1, kShape = 2, kContent = 4, kFloats = 5;
  if (value.form == Form::kSimpleValue) return value.simple_value_at;
  if (value.form != Form::kTensor || !decode_single_number(value.tensor)) return nullptr;
  if (integer_field(open(value.tensor), kDtype) != RUNBOARD_FLOAT32) return nullptr;
  std::string_view number;
  for (auto tensor = open(value.tensor); tensor.next();) {
    const bool holds_numbers = tensor.tag_and_type() == bytes(kContent) || tensor.tag_and_type() == bytes(kFloats);
    if (holds_numbers && number.empty()) {
      number = take_bytes(tensor);
    } else if (tensor.tag() == kDtype || tensor.tag() == kShape) {
      tensor.skip();
    } else {
      return nullptr;
    }
  }
  return number.size() == sizeof(float) ? number.data() : nullptr;
}

bool is_one_summary(std::string_view fields) {
  auto event = open(fields);
  if (!event.next() || event.tag_and_type() != bytes(5)) return false;
  event.skip();
  return !event.next();
}

}  // namespace runboard::host
