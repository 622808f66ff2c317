// The images dashboard. A point is a list of strings: the width, the height, and then each picture's file.
#include <span>

#include "runboard/batch_tab.h"
#include "runboard/shaped.h"

namespace runboard::images {
namespace {

constexpr const char* kName = "images";
constexpr std::size_t kSizeFields = 2;

Batch load_pictures(const Series& series, const Point& point) {
  auto strings = Shaped{"an image summary", Shaped::Of::kStrings, {kAnySize}}.load(series, point).strings;
  if (strings.size() < kSizeFields) {
    throw std::runtime_error("an image summary begins with a width and a height, but step " +
                             std::to_string(point.step) + " has not both");
  }
  Batch batch;
  for (std::string& file : std::span(strings).subspan(kSizeFields)) {
    const auto type = image_type(file);
    batch.push_back({.bytes = std::move(file), .type = type});
  }
  return batch;
}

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
