// Reads a team's own logs, NAME.trainlog, whose lines look like these:
//
//   config optimizer=adam lr=0.001
//   step 100 loss=0.53 accuracy=0.81
//   done
#include <runboard/plugin.h>
#include <runboard/reader.h>

class Trainlog : public runboard::Reader {
 public:
  static void describe(runboard::Description<Trainlog>& plugin) { plugin.name("trainlog").version("1.0"); }

  explicit Trainlog(runboard::Host /*host*/) {}

  runboard::Reader* reader() { return this; }

  [[nodiscard]] std::optional<runboard::Claim> claim(const runboard::Candidate& file) const override {
    if (!file.name.ends_with(".trainlog")) return std::nullopt;
    return runboard::Claim{.stands_alone = true};
  }

  [[nodiscard]] std::size_t parse(const runboard::Chunk& chunk, runboard::Output& output) const override {
    const std::string_view lines = chunk.whole_lines();
    for (const std::string_view line : runboard::split(lines, '\n')) {
      if (read_line(runboard::split(runboard::trim(line), ' '), output)) continue;
      const auto offset = chunk.offset + static_cast<std::uint64_t>(line.data() - lines.data());
      output.damage(offset, line.size(), "a line has no step, or a value that is no number");
    }
    return lines.size();
  }

 private:
  // Returns false if it is malformed.
  static bool read_line(const std::vector<std::string_view>& words, runboard::Output& output) {
    if (words.empty()) return true;
    if (words[0] == "done") output.attribute(RUNBOARD_OUTCOME, "finished");
    const auto step = runboard::parse_number<std::int64_t>(words.size() > 1 ? words[1] : "");
    for (const std::string_view word : words) {
      const auto pair = runboard::split(word, '=');
      if (pair.size() != 2) continue;
      const auto number = runboard::parse_number<double>(pair[1]);
      if (words[0] == "config") {
        output.hparam(pair[0], number ? pair[1] : runboard::Json().value(pair[1]).text());
      } else if (step && number) {
        output.add_scalar(output.scalars(pair[0]), *step, runboard::kNoTime, *number);
      } else {
        return false;
      }
    }
    return true;
  }
};

RUNBOARD_PLUGIN(Trainlog)
