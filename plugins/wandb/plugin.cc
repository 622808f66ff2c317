// Reads the .wandb files that Weights & Biases leaves on the disk, online or offline.
#include "runboard/plugin.h"

#include "media.h"
#include "records.h"
#include "runboard/reader.h"

namespace runboard::wandb {
namespace {

class Wandb : public Reader {
 public:
  static void describe(Description<Wandb>& plugin) { plugin.name("wandb").version("1.0"); }

  explicit Wandb(Host host) : host_(host) {}

  [[nodiscard]] Reader* reader() { return this; }

  [[nodiscard]] std::optional<Claim> claim(const Candidate& file) const override {
    if (!file.name.ends_with(".wandb")) return std::nullopt;
    // Files that were copied out of their folders may lie side by side.
    const auto folder = file.folder.substr(file.folder.rfind('/') + 1);
    return Claim{.precedence = 10, .stands_alone = folder.find("run-") == std::string_view::npos};
  }

  [[nodiscard]] std::size_t parse(const Chunk& chunk, Output& output) const override {
    return parse_records(chunk, output);
  }

  [[nodiscard]] Tensor load(std::string_view path, std::string_view /*plugin*/, std::string_view tag,
                            const Point& point) const override {
    return load_media(host_.path(path), point.item, tag);
  }

 private:
  Host host_;
};

}  // namespace
}  // namespace runboard::wandb

RUNBOARD_PLUGIN(runboard::wandb::Wandb)
