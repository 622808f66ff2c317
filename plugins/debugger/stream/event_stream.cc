#include "stream/event_stream.h"

#include <utility>
#include <vector>

#include "bounds.h"
#include "runboard/event_writer.h"
#include "runboard/http.h"
#include "runboard/json_reader.h"
#include "stream/stream_error.h"

namespace runboard::debugger {
namespace {

// Removes the text before the first bar, and the bar.
std::string_view take_part(std::string_view& text) {
  const auto bar = text.find('|');
  if (bar == std::string_view::npos) throw ProtocolError("a graph lacks its header HASH,DEVICE,TIME|INDEX|COUNT|");
  const auto part = text.substr(0, bar);
  text.remove_prefix(bar + 1);
  return part;
}

std::string joined(const json::Value& names) {
  std::string text;
  for (const auto& name : json::items(names)) text.append(text.empty() ? "" : ",").append(json::text(name));
  return text;
}

}  // namespace

std::optional<EventStream::Item> EventStream::next() {
  while (call_->read(message_)) {
    const Event event(message_);
    std::optional<Item> item;
    if (!event.graph_chunk.empty()) {
      item = take_graph_chunk(event.graph_chunk);
    } else if (event.run_metadata) {
      item = take_start(event.micros, *event.run_metadata);
    } else if (!event.summary.empty()) {
      item = take_tensor_chunk(event);
    }
    if (item) return item;
  }
  if (is_cancelled()) throw StreamError(rpc::Code::kCancelled, "the program went away in the middle of a run");
  chunks_.expect_none_unfinished();
  return std::nullopt;
}

std::optional<EventStream::Item> EventStream::take_graph_chunk(std::string_view text) {
  const auto id = take_part(text);
  const auto index = parse_number<std::int64_t>(take_part(text));
  const auto count = parse_number<std::int64_t>(take_part(text));
  if (id.size() > kMaxNameBytes) throw OverLimit("a graph's header is too long", kMaxNameBytes);
  if (!index || !count || id.find(',') == id.rfind(',')) {
    throw ProtocolError("a graph's header is not HASH,DEVICE,TIME|INDEX|COUNT|");
  }
  SentGraph graph{.device = std::string(id.substr(0, id.rfind(',')).substr(id.find(',') + 1)), .definition = {}};
  const auto what = "the graph of " + graph.device;
  const auto pieces = chunks_.add({.what = what, .id = id, .index = *index, .count = *count, .bytes = text});
  if (pieces.empty()) return std::nullopt;
  for (const auto& piece : pieces) graph.definition += piece;
  return graph;
}

std::optional<EventStream::Item> EventStream::take_tensor_chunk(const Event& event) {
  if (event.watch_key.size() > kMaxNameBytes) throw OverLimit("a watch key is too long", kMaxNameBytes);
  auto key = WatchKey::parse(event.watch_key);
  if (!key) throw ProtocolError("the watch key " + in_quotes(event.watch_key) + " is not NODE:SLOT:DEBUG_OP");
  if (event.tensor_metadata != metadata_text_) {
    metadata_ = TensorMetadata(event.tensor_metadata);
    metadata_text_ = event.tensor_metadata;
  }

  ValueBuilder builder(event.watch_key, event.tensor);
  const bool is_whole = metadata_.chunk_count == 1 && metadata_.chunk_index == 0;
  if (is_whole) {
    builder.append(event.tensor);
  } else {
    const auto pieces = chunks_.add({.what = "the tensor " + key->text(),
                                     .id = wire::raw(event.micros) + key->text() + '|' + metadata_.device,
                                     .index = metadata_.chunk_index,
                                     .count = metadata_.chunk_count,
                                     .bytes = event.tensor});
    if (pieces.empty()) return std::nullopt;
    for (const auto& piece : pieces) builder.append(piece);
  }
  return SentTensor{.micros = event.micros,
                    .device = metadata_.device,
                    .key = std::move(*key),
                    .value = std::move(builder).finish(),
                    .summary = is_whole ? event.summary : ""};
}

RunStart EventStream::take_start(double micros, std::string_view text) {
  const bool had_started = std::exchange(has_started_, true);
  if (had_started) throw ProtocolError("the run's metadata came twice in one stream");
  const auto document = json::parse(text);
  if (!document.IsObject()) throw ProtocolError("the run's metadata is not a JSON object");
  const auto& index = json::member(document, "session_run_index");
  return {.micros = micros,
          .key = {joined(json::member(document, "input_names")), joined(json::member(document, "output_names")),
                  joined(json::member(document, "target_nodes"))},
          .index = index.IsInt64() ? std::optional(index.GetInt64()) : std::nullopt};
}

}  // namespace runboard::debugger
