// The methods of Module that put an instruction into words.
#include <array>
#include <utility>

#include "hlo/module.h"
#include "runboard/fields.h"
#include "runboard/text.h"

namespace runboard::profile::hlo {
namespace {

using wire::field_in;

constexpr std::size_t kMaxShapeLength = 400;

// HloInstructionProto, ShapeProto, OpMetadata, StackFrameIndexProto, and its StackFrame and FileLocation.
constexpr unsigned kShape = 3, kMetadata = 7, kParameterNumber = 9, kFusionKind = 11, kTupleIndex = 13,
                   kDimensions = 14, kChannelId = 26, kCustomCallTarget = 28, kComparisonDirection = 63;
constexpr unsigned kElementType = 2, kSizes = 3, kTupleShapes = 4;
constexpr unsigned kOpType = 1, kOpName = 2, kSourceFile = 3, kSourceLine = 4, kStackFrameId = 15;
constexpr unsigned kFileNames = 1, kFileLocations = 3, kStackFrames = 4;
constexpr unsigned kFileLocationId = 1, kFileNameId = 1, kLine = 3;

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
  const auto type = field_in(shape, kElementType).bits;
  if (type != kTuple) {
    text += type < kTypeNames.size() ? kTypeNames.at(type) : "type" + std::to_string(type);
    text += '[' + integers_in(shape, kSizes) + ']';
    return;
  }
  text += '(';
  std::vector<std::string_view> parts;
  wire::for_each_in(shape, kTupleShapes, [&](std::string_view part) { parts.push_back(part); });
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
  append_shape(text, field_in(instructions_[instruction].proto, kShape).bytes);
  return text.size() > kMaxShapeLength ? text.substr(0, kMaxShapeLength) + "…" : text;
}

std::string Module::source_of(std::string_view metadata) const {
  auto file = field_in(metadata, kSourceFile).bytes;
  auto line = field_in(metadata, kSourceLine).integer();
  if (file.empty()) {
    const auto frame = entry_in(stack_frames_, kStackFrames, field_in(metadata, kStackFrameId).bits);
    const auto location = entry_in(stack_frames_, kFileLocations, field_in(frame, kFileLocationId).bits);
    file = entry_in(stack_frames_, kFileNames, field_in(location, kFileNameId).bits);
    line = field_in(location, kLine).integer();
  }
  return file.empty() ? "" : std::string(file) + ':' + std::to_string(line);
}

graph::Attributes Module::attributes_of(Index instruction) const {
  const Instruction& described = instructions_[instruction];
  const Computation& computation = computations_[described.computation];
  const auto metadata = field_in(described.proto, kMetadata).bytes;
  const auto text_of = [&](unsigned number) { return field_in(described.proto, number).bytes; };
  graph::Attributes attributes;
  const auto add = [&](std::string name, std::string_view value) {
    if (!value.empty()) attributes.emplace_back(std::move(name), value);
  };
  // A number that is zero is not written.
  const auto add_number_of = [&](std::string_view opcode, std::string name, unsigned number) {
    if (described.opcode == opcode) add(std::move(name), std::to_string(field_in(described.proto, number).integer()));
  };
  add("op_name", field_in(metadata, kOpName).bytes);
  add("op_type", field_in(metadata, kOpType).bytes);
  add("source", source_of(metadata));
  add(computation.root == instruction ? "root of" : "computation", computation.name);
  add("kind", text_of(kFusionKind));
  add("target", text_of(kCustomCallTarget));
  add("direction", text_of(kComparisonDirection));
  add("dimensions", integers_in(described.proto, kDimensions));
  add("channel", integers_in(described.proto, kChannelId));
  add_number_of("parameter", "number", kParameterNumber);
  add_number_of("get-tuple-element", "index", kTupleIndex);
  return attributes;
}

}  // namespace runboard::profile::hlo
