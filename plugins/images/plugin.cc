// The images dashboard.
#include "runboard/batch_tab.h"

namespace runboard::images {
namespace {

constexpr const char* kName = "images";

class Images : public BatchTab {
 public:
  static void describe(Description<Images>& plugin) {
    with_cards(plugin).name(kName).version("1.0").tab("Images", 30).get("at", &Images::at);
    plugin.get("tags", &Images::tags_with_samples).get("images", &Images::images);
    plugin.get("individualImage", &Images::item);
  }

  explicit Images(Host host) : BatchTab(host, kName, load_pictures) {}

 private:
  void images(Exchange& exchange) const {
    stream_items(exchange, [](Json& /*json*/, const BatchItem& /*picture*/) {});
  }
};

}  // namespace
}  // namespace runboard::images

RUNBOARD_PLUGIN(runboard::images::Images)
