// The audio dashboard.
#include "runboard/batch_tab.h"

namespace runboard::audio {
namespace {

constexpr const char* kName = "audio";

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
