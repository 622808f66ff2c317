// The audio dashboard. A point is a table of strings, with a row for each clip: its file, and its label.
#include "runboard/batch_tab.h"
#include "runboard/shaped.h"

namespace runboard::audio {
namespace {

constexpr const char* kName = "audio";

Batch load_clips(const Series& series, const Point& point) {
  auto strings = Shaped{"an audio summary", Shaped::Of::kStrings, {kAnySize, 2}}.load(series, point).strings;
  Batch batch;
  for (std::size_t at = 0; at < strings.size(); at += 2) {
    const auto type = audio_type(strings[at]);
    batch.push_back({.bytes = std::move(strings[at]), .type = type, .label = std::move(strings[at + 1])});
  }
  return batch;
}

class Audio : public BatchTab {
 public:
  static void describe(Description<Audio>& plugin) {
    with_cards(plugin).name(kName).version("1.0").tab("Audio", 40).get("at", &Audio::at);
    plugin.get("tags", &Audio::tags_with_samples).get("audio", &Audio::audio).get("individualAudio", &Audio::item);
  }

  explicit Audio(Host host) : BatchTab(host, kName, load_clips) {}

 private:
  void audio(Exchange& exchange) const {
    stream_items(exchange, [](Json& json, const BatchItem& clip) {
      json.field("contentType", clip.type.value_or(kUnknownType)).field("label", markdown_to_safe_html(clip.label));
    });
  }
};

}  // namespace
}  // namespace runboard::audio

RUNBOARD_PLUGIN(runboard::audio::Audio)
