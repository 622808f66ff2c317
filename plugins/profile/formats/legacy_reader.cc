// TensorFlow 1's Trace message. It is turned into the events that TensorBoard 1.14 makes of it, and read as those.
#include <map>

#include "formats/chrome_events.h"
#include "formats/micros.h"
#include "formats/readers.h"
#include "formats/wire_file.h"
#include "runboard/json.h"
#include "runboard/proto/traces.pb.h"

namespace runboard::profile {
namespace {

namespace traces = proto::traces;

constexpr std::uint64_t kPicosPerMicro = 1'000'000;

class LegacyReader {
 public:
  explicit LegacyReader(TraceBuilder& builder) : events_(builder) {}

  void read_device(std::string_view entry) {
    const auto pid = wire::field_in(entry, traces::Entry::kKeyFieldNumber).bits;
    const auto device = wire::field_in(entry, traces::Entry::kValueFieldNumber).bytes;
    describe("process", pid, std::nullopt, wire::field_in(device, traces::LegacyDevice::kNameFieldNumber).bytes);
    wire::for_each_in(device, traces::LegacyDevice::kResourcesFieldNumber, [&](std::string_view resource) {
      describe("thread", pid, wire::field_in(resource, traces::Entry::kKeyFieldNumber).bits,
               wire::field_in(wire::field_in(resource, traces::Entry::kValueFieldNumber).bytes,
                              traces::LegacyResource::kNameFieldNumber)
                   .bytes);
    });
  }

  void read_event(std::string_view event) {
    std::map<std::string_view, std::string_view> arguments;
    wire::for_each_in(event, traces::LegacyEvent::kArgumentsFieldNumber, [&](std::string_view entry) {
      arguments[wire::field_in(entry, traces::Entry::kKeyFieldNumber).bytes] =
          wire::field_in(entry, traces::Entry::kValueFieldNumber).bytes;
    });
    const auto duration = wire::field_in(event, traces::LegacyEvent::kDurationPsFieldNumber).bits;
    add([&](Json& json) {
      json.field("pid", wire::field_in(event, traces::LegacyEvent::kDeviceIdFieldNumber).bits)
          .field("tid", wire::field_in(event, traces::LegacyEvent::kResourceIdFieldNumber).bits);
      json.field("name", wire::field_in(event, traces::LegacyEvent::kNameFieldNumber).bytes)
          .field("ph", duration == 0 ? "i" : "X");
      json.key("ts").raw(
          micros_text(wire::field_in(event, traces::LegacyEvent::kStartPsFieldNumber).bits, kPicosPerMicro));
      if (duration == 0) {
        json.field("s", "t");
      } else {
        json.key("dur").raw(micros_text(duration, kPicosPerMicro));
      }
      if (arguments.empty()) return;
      json.key("args").object([&] {
        for (const auto& [name, value] : arguments) json.field(name, value);
      });
    });
  }

 private:
  void describe(const std::string& noun, std::uint64_t pid, std::optional<std::uint64_t> tid, std::string_view name) {
    const auto add_fact = [&](const char* fact, const auto& value) {
      this->add([&](Json& json) {
        json.field("ph", "M").field("name", noun + '_' + fact).field("pid", pid);
        if (tid) json.field("tid", *tid);
        json.key("args").object([&] { json.field(fact, value); });
      });
    };
    if (!name.empty()) add_fact("name", name);
    add_fact("sort_index", tid.value_or(pid));
  }

  void add(const auto& write_fields) {
    Json json;
    json.object([&] { write_fields(json); });
    if (parser_.parse(json.text().c_str(), fields_).is_valid) events_.add(fields_, json.text());
  }

  ChromeEvents events_;
  FieldParser parser_;
  ChromeFields fields_;
};

}  // namespace

void read_legacy_trace(const File& file, TraceBuilder& builder) {
  builder.trace().header = R"({"displayTimeUnit":"ns","metadata":{"highres-ticks":true}})";
  LegacyReader reader(builder);
  WireFile wire(file, builder, 1);
  wire.read_with([&] {
    wire.for_each_field(wire.whole(), [&](const FieldInFile& field) {
      if (field.number == traces::LegacyTrace::kDevicesFieldNumber)
        wire.with_bytes(field.content, [&](auto bytes) { reader.read_device(bytes); });
      if (field.number == traces::LegacyTrace::kEventsFieldNumber)
        wire.with_bytes(field.content, [&](auto bytes) { reader.read_event(bytes); });
    });
  });
}

}  // namespace runboard::profile
