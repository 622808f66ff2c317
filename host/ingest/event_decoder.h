// The hot loop's view of an event: which series its values belong to, and the numbers. Nothing is copied or allocated.
// Field numbers are those of proto/runboard/proto/event.proto, against whose parser this one is tested.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace runboard::host {

// How a value was written. All but kTensor imply their plugin; see legacy_forms.h.
enum class Form : std::uint8_t {
  kTensor,  // Also metadata with no value at all.
  kSimpleValue,
  kImage,
  kHistogram,
  kAudio,
  kGraph,
  kMetaGraph,
  kRunMetadata,
};

struct DecodedValue {
  Form form = Form::kTensor;
  std::string_view tag{};
  std::string_view plugin{};     // Empty if the value does not say.
  bool declares_scalar = false;  // By its data class.
  float simple_value = 0;
  const char* simple_value_at = nullptr;
  std::string_view tensor{};  // Still encoded, as is the metadata.
  std::string_view metadata{};
};

struct DecodedEvent {
  double wall_time = 0;
  std::int64_t step = 0;
  bool is_start = false;
  std::vector<DecodedValue> values;  // They point into the payload.
};

// Overwrites `event`. Returns false if `payload` is not well-formed.
[[nodiscard]] bool decode_event(std::string_view payload, DecodedEvent& event);

// The element of an encoded tensor that holds exactly one real number, of any type and rank.
[[nodiscard]] std::optional<double> decode_single_number(std::string_view tensor);

// The names and the still encoded values of the hyperparameters in a plugin's content, as far as it is well-formed.
[[nodiscard]] std::vector<std::pair<std::string_view, std::string_view>> decode_hparams(std::string_view content);

// Where the value's number lies, if it is one float32 that is stored as its four bytes. Otherwise null.
[[nodiscard]] const char* find_float32(const DecodedValue& value);

// Whether these fields of a well-formed event are a summary and nothing else.
[[nodiscard]] bool is_one_summary(std::string_view fields);

}  // namespace runboard::host
