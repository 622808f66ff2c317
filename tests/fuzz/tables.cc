#include "csv_log.h"
#include "json_log.h"
#include "tests/fuzz/reading.h"
#include "trainer_state.h"

namespace runboard::fuzz {
namespace {

auto target_of(const auto& parse) {
  return [parse](std::string_view input) {
    read_in_chunks("log", input, [&](const Chunk& chunk, Output& output) {
      return parse(tables::TextChunk(chunk), output, tables::StepNames(""), tables::Trust::kKnown);
    });
  };
}

void read_trainer_state(std::string_view input) {
  read_in_chunks("state", input, [](const Chunk& chunk, Output& output) {
    return tables::parse_trainer_state(tables::TextChunk(chunk), output);
  });
}

}  // namespace

std::vector<Target> targets() {
  return {
      {"csv",
       target_of(&tables::parse_csv),
       {"epoch,step,loss,mode,config/lr\r\n0,1,0.5,val,1\r\n0,2,,\"a\nb\",\r\nstep,x\n3,tensor(1)\n",
        "\xEF\xBB\xBFTitle\n\nstep;metric;value;time\n1.000;loss;1.234,5;1700000000\n2;a;5%;\n",
        std::string("\xFF\xFEs\0t\0e\0p\0,\0=\xD8\x42\xDE\n\0"
                    "1\0,\0"
                    "2\0\n\0",
                    26)}},
      {"json_lines",
       target_of(&tables::parse_json_lines),
       {"{\"step\": 1, \"a\": {\"b\": NaN}, \"done\": true, \"config\": {\"x\": [1]}}\n{\"epoch\": \"2\", \"c\": "
        "\"1e3\"}"}},
      {"trainer_state",
       read_trainer_state,
       {R"({"global_step": 2, "max_steps": 3, "trial_params": {"a": 1}, "log_history": [{"step": 2, "eval_loss": NaN}]})"}}};
}

}  // namespace runboard::fuzz
