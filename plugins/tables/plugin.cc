// Reads logs that are tables: CSV, JSON lines and Hugging Face's trainer_state.json.
#include "runboard/plugin.h"

#include "csv_log.h"
#include "file_names.h"
#include "json_log.h"
#include "rollouts.h"
#include "runboard/reader.h"
#include "trainer_state.h"

namespace runboard::tables {
namespace {

constexpr Flag<std::vector<std::string>> kPatterns{
    .name = "tables_pattern",
    .default_value = nullptr,
    .help = "Also read files that match this glob, such as '*.dat', as CSV or JSON lines."};
constexpr Flag<std::string> kStep{.name = "tables_step",
                                  .default_value = nullptr,
                                  .help = "The column or key that counts steps, in the tables that have it."};

class Tables : public Reader {
 public:
  static void describe(Description<Tables>& plugin) {
    plugin.name("tables").version("1.0").flag(kPatterns).flag(kStep);
  }

  explicit Tables(Host host) : host_(host), names_(host.flag(kPatterns)), steps_(host.flag(kStep)) {}

  [[nodiscard]] Reader* reader() { return this; }

  [[nodiscard]] std::optional<Claim> claim(const Candidate& file) const override { return names_.claim(file); }

  [[nodiscard]] std::size_t parse(const Chunk& raw, Output& output) const override {
    const FileKind kind = names_.kind_at(raw.path);
    const TextChunk chunk(raw);
    if (kind.format == Format::kTrainerState) return parse_trainer_state(chunk, output);
    if (is_json(kind.format, chunk)) return parse_json_lines(chunk, output, steps_, kind.trust);
    return parse_csv(chunk, output, steps_, kind.trust);
  }

  [[nodiscard]] Tensor load(std::string_view path, std::string_view /*plugin*/, std::string_view /*tag*/,
                            const runboard_point& point) const override {
    return load_rollouts(host_.path(path), point, steps_);
  }

 private:
  // The state of JSON lines begins with a number, and that of CSV begins with its separator.
  static bool is_json(Format format, const Chunk& chunk) {
    if (format != Format::kEither) return format == Format::kJsonLines;
    return chunk.offset == 0 ? trim(chunk.bytes).starts_with('{')
                             : parse_number<std::uint64_t>(chunk.state.substr(0, 1)).has_value();
  }

  Host host_;
  FileNames names_;
  StepNames steps_;
};

}  // namespace
}  // namespace runboard::tables

RUNBOARD_PLUGIN(runboard::tables::Tables)
