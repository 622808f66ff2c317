#include "formats/chrome_fields.h"

#include <rapidjson/reader.h>

#include <string_view>

#include "formats/bounds.h"
#include "runboard/text.h"

namespace runboard::profile {
namespace {

// NOLINTBEGIN(readability-identifier-naming): the methods have RapidJSON's names.
class Picker : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Picker> {
 public:
  explicit Picker(ChromeFields& fields) : fields_(&fields) {}

  bool Key(const char* data, rapidjson::SizeType size, bool /*copy*/) {
    // A scoped id is {"local": ID}, so the wish for one outlasts that key.
    if (depth_ == 1) {
      wanted_ = field_named({data, size});
    } else if (wanted_ != &fields_->id) {
      wanted_ = depth_ == 2 ? argument_named({data, size}) : nullptr;
    }
    return true;
  }

  // Numbers come here too.
  bool String(const char* data, rapidjson::SizeType size, bool /*copy*/) {
    if (wanted_ != nullptr) wanted_->assign(data, size);
    return true;
  }

  bool StartObject() { return ++depth_ <= kMaxJsonDepth; }
  bool StartArray() { return StartObject(); }
  bool EndObject(rapidjson::SizeType /*count*/) { return --depth_, true; }
  bool EndArray(rapidjson::SizeType count) { return EndObject(count); }

 private:
  [[nodiscard]] std::string* field_named(std::string_view key) const {
    if (key == "ph") return &fields_->phase;
    if (key == "ts") return &fields_->time;
    if (key == "pid") return &fields_->pid;
    if (key == "tid") return &fields_->tid;
    if (key == "cat") return &fields_->category;
    if (key == "dur") return &fields_->duration;
    if (key == "name") return &fields_->name;
    return key == "id" || key == "id2" ? &fields_->id : nullptr;
  }

  [[nodiscard]] std::string* argument_named(std::string_view key) const {
    if (key == "correlation") return &fields_->correlation;
    return key == "direction" ? &fields_->direction : nullptr;
  }

  ChromeFields* fields_;
  std::string* wanted_ = nullptr;
  std::size_t depth_ = 0;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

struct FieldParser::Reader : rapidjson::Reader {};

FieldParser::FieldParser() : reader_(std::make_unique<Reader>()) {}
FieldParser::~FieldParser() = default;

FieldParser::Result FieldParser::parse(const char* text, ChromeFields& fields) {
  for (std::string* field : {&fields.phase, &fields.name, &fields.category, &fields.pid, &fields.tid, &fields.id,
                             &fields.time, &fields.duration, &fields.correlation, &fields.direction}) {
    field->clear();
  }
  Picker picker(fields);
  rapidjson::StringStream stream(text);
  const auto outcome =
      reader_->Parse < rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseNumbersAsStringsFlag > (stream, picker);
  // RapidJSON's own check of the encoding would make it several times slower.
  return {.is_valid = !outcome.IsError() && is_utf8({text, stream.Tell()}),
          .is_too_deep = outcome.Code() == rapidjson::kParseErrorTermination,
          .length = stream.Tell()};
}

}  // namespace runboard::profile
