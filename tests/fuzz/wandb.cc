#include "media.h"
#include "records.h"
#include "tests/fuzz/reading.h"
#include "tests/support/wandb_file.h"

namespace runboard::fuzz {
namespace {

namespace written = testing::wandb;

void read_file(std::string_view input) { read_in_chunks("run.wandb", input, wandb::parse_records); }

void read_records(std::string_view input) {
  const auto file = written::file_of(messages_in(input));
  read_file(file);
  std::ignore = wandb::load_media(scratch_file("run.wandb", file), 7, "h");
}

}  // namespace

std::vector<Target> targets() {
  const auto histogram =
      written::history(1, {{"h", R"({"_type": "histogram", "values": [1], "bins": [0, 1]})"}, {"x", "NaN"}});
  const Strings records{histogram, written::run("id", "name", {{"lr", "1"}}), written::stats({{"cpu", "1"}}),
                        written::exit(1)};
  return {{"wandb_framing", read_file, {written::file_of(records)}},
          {"wandb_records",
           read_records,
           {as_input(records), as_input({written::printed("\x1B[1ma\rb```\n"), histogram})}}};
}

}  // namespace runboard::fuzz
