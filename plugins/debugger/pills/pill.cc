#include "pills/pill.h"

#include "runboard/event_writer.h"
#include "runboard/fields.h"
#include "runboard/proto/event.pb.h"
#include "stream/stream_error.h"

namespace runboard::debugger {

std::optional<TensorStats> Pill::stats_in(const WatchKey& key, const Value& value) {
  return key.debug_op == "DebugNumericSummary" ? TensorStats::sent_as(value) : std::nullopt;
}

std::string Pill::encode(const SentTensor& tensor, std::int64_t step) {
  return wire::double_field(proto::Event::kWallTimeFieldNumber, tensor.micros) +
         wire::integer_field(proto::Event::kStepFieldNumber, step) +
         wire::bytes_field(proto::Event::kSummaryFieldNumber, tensor.summary);
}

std::optional<Pill> Pill::decode(std::string_view event) {
  try {
    const Event parts(event);
    auto key = WatchKey::parse(parts.watch_key);
    if (!key) return std::nullopt;
    ValueBuilder builder(parts.watch_key, parts.tensor);
    builder.append(parts.tensor);
    auto stats = stats_in(*key, std::move(builder).finish());
    if (!stats) return std::nullopt;
    return Pill{.micros = parts.micros,
                .step = parts.step,
                .device = TensorMetadata(parts.tensor_metadata).device,
                .key = std::move(*key),
                .stats = std::move(*stats)};
  } catch (const wire::Malformed&) {
    return std::nullopt;
  } catch (const StreamError&) {
    return std::nullopt;
  }
}

void Pill::write(Json& json) const {
  constexpr double kBeyondAllTypes = 1000;
  const double dtype = stats[TensorStats::kDtype];
  const auto name = dtype_name(dtype > 0 && dtype < kBeyondAllTypes ? static_cast<std::int32_t>(dtype) : 0);
  json.object([&] {
    json.field("wall_time", micros).field("step", step).field("device_name", device);
    json.field("node_name", key.node).field("output_slot", key.slot).field("dtype", "tf." + std::string(name));
    json.field("shape", stats.shape()).field("value", stats.items());
  });
}

}  // namespace runboard::debugger
