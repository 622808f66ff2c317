// The methods of Module that put an instruction into words.
#include <array>
#include <utility>

#include "hlo/module.h"
#include "runboard/fields.h"
#include "runboard/proto/hlo.pb.h"
#include "runboard/text.h"

namespace runboard::profile::hlo {
namespace {

using wire::field_in;

constexpr std::size_t kMaxShapeLength = 400;

namespace schema = proto::hlo;

// By PrimitiveType.
constexpr std::array kTypeNames{
    "invalid", "pred",   "s8",       "s16", "s32",   "s64",           "u8",         "u16",        "u32",
    "u64",     "f16",    "f32",      "f64", "tuple", "opaque",        "c64",        "bf16",       "token",
    "c128",    "f8e5m2", "f8e4m3fn", "s4",  "u4",    "f8e4m3b11fnuz", "f8e5m2fnuz", "f8e4m3fnuz", "s2",
    "u2",      "f8e4m3", "f8e3m4",   "s1",  "u1",    "f4e2m1fn",      "f8e8m0fnu"};
constexpr std::uint64_t kTuple = 13;

std::string integers_in(std::string_view message, unsigned number) {
  std::string text;
  wire::for_each_field(message, [&](const wire::Field& field) {
    if (field.number != number) return;
    field.for_each_integer([&](std::int64_t value) { append_number(text += text.empty() ? "" : ",", value); });
  });
  return text;
}

// NOLINTBEGIN(misc-no-recursion): each level adds to the text, whose length is limited.
void append_shape(std::string& text, std::string_view shape) {
  if (text.size() > kMaxShapeLength) return;
  const auto type = field_in(shape, schema::Shape::kElementTypeFieldNumber).bits;
  if (type != kTuple) {
    text += type < kTypeNames.size() ? kTypeNames.at(type) : "type" + std::to_string(type);
    text += '[' + integers_in(shape, schema::Shape::kSizesFieldNumber) + ']';
    return;
  }
  text += '(';
  std::vector<std::string_view> parts;
  wire::for_each_in(shape, schema::Shape::kPartsFieldNumber, [&](std::string_view part) { parts.push_back(part); });
  for (const auto part : parts) {
    if (!text.ends_with('(')) text += ", ";
    append_shape(text, part);
  }
  text += ')';
}
// NOLINTEND(misc-no-recursion)

// The ids of a stack frame index count from 1.
std::string_view entry_in(std::string_view index, unsigned list, std::uint64_t id) {
  std::string_view found;
  std::uint64_t place = 0;
  wire::for_each_in(index, list, [&](std::string_view entry) {
    ++place;
    if (place == id) found = entry;
  });
  return found;
}

}  // namespace

std::string Module::shape_of(Index instruction) const {
  std::string text;
  append_shape(text, field_in(instructions_[instruction].proto, schema::Instruction::kShapeFieldNumber).bytes);
  return text.size() > kMaxShapeLength ? text.substr(0, kMaxShapeLength) + "…" : text;
}

std::string Module::source_of(std::string_view metadata) const {
  auto file = field_in(metadata, schema::Metadata::kFileFieldNumber).bytes;
  auto line = field_in(metadata, schema::Metadata::kLineFieldNumber).integer();
  if (file.empty()) {
    const auto frame = entry_in(stack_frames_, schema::StackIndex::kFramesFieldNumber,
                                field_in(metadata, schema::Metadata::kFrameIdFieldNumber).bits);
    const auto location = entry_in(stack_frames_, schema::StackIndex::kLocationsFieldNumber,
                                   field_in(frame, schema::StackIndex::Frame::kLocationIdFieldNumber).bits);
    file = entry_in(stack_frames_, schema::StackIndex::kFilesFieldNumber,
                    field_in(location, schema::StackIndex::Location::kFileIdFieldNumber).bits);
    line = field_in(location, schema::StackIndex::Location::kLineFieldNumber).integer();
  }
  return file.empty() ? "" : std::string(file) + ':' + std::to_string(line);
}

graph::Attributes Module::attributes_of(Index instruction) const {
  const Instruction& described = instructions_[instruction];
  const Computation& computation = computations_[described.computation];
  const auto metadata = field_in(described.proto, schema::Instruction::kMetadataFieldNumber).bytes;
  const auto text_of = [&](unsigned number) { return field_in(described.proto, number).bytes; };
  graph::Attributes attributes;
  const auto add = [&](std::string name, std::string_view value) {
    if (!value.empty()) attributes.emplace_back(std::move(name), value);
  };
  // A number that is zero is not written.
  const auto add_number_of = [&](std::string_view opcode, std::string name, unsigned number) {
    if (described.opcode == opcode) add(std::move(name), std::to_string(field_in(described.proto, number).integer()));
  };
  add("op_name", field_in(metadata, schema::Metadata::kOpNameFieldNumber).bytes);
  add("op_type", field_in(metadata, schema::Metadata::kOpTypeFieldNumber).bytes);
  add("source", source_of(metadata));
  add(computation.root == instruction ? "root of" : "computation", computation.name);
  add("kind", text_of(schema::Instruction::kFusionKindFieldNumber));
  add("target", text_of(schema::Instruction::kCallTargetFieldNumber));
  add("direction", text_of(schema::Instruction::kComparisonFieldNumber));
  add("dimensions", integers_in(described.proto, schema::Instruction::kDimensionsFieldNumber));
  add("channel", integers_in(described.proto, schema::Instruction::kChannelIdFieldNumber));
  add_number_of("parameter", "number", schema::Instruction::kParameterNumberFieldNumber);
  add_number_of("get-tuple-element", "index", schema::Instruction::kTupleIndexFieldNumber);
  return attributes;
}

}  // namespace runboard::profile::hlo
